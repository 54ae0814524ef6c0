"""An HTTP request made from a definition alone."""

import json
from urllib.parse import quote, urlencode, urlsplit

from benchmarks.definitions.examples import example

_DELIMITERS = {"csv": ",", "ssv": " ", "tsv": "\t", "pipes": "|"}
_BOUNDARY = "boundary"


def request_for(definition, without=None):
    """The method, the path with its query, the headers and the body. One input may be left out."""
    schema = json.loads(definition.input_schema)
    url, headers = definition.url, dict(definition.headers)
    query, cookies, fields = [], [], {}
    for name, value in example(schema, schema).items():
        if name == without:
            continue
        sent, style = definition.wire_names.get(name, name), definition.styles.get(name, "")
        match definition.locations[name]:
            case "path":
                text = quote(_text(value), safe="/" if style == "reserved" else "")
                url = url.replace(f"{{{sent}}}", text)
            case "query":
                query += _pairs(sent, value, style)
            case "header":
                headers[sent] = _text(value)
            case "cookie":
                cookies.append(f"{sent}={_text(value)}")
            case _:
                fields[sent] = value
    headers |= {"Cookie": "; ".join(cookies)} if cookies else {}
    body = None
    if definition.content_type and (fields or not definition.body_property):
        value = next(iter(fields.values())) if definition.body_property else fields
        headers["Content-Type"], body = _encoded(definition.content_type, value)
    for name in headers:
        if name.lower() == "content-length":
            headers[name] = str(len((body or "").encode()))
    parts = urlsplit(url)
    search = "&".join(filter(None, (parts.query, urlencode(query))))
    return definition.method or "POST", f"{quote(parts.path, safe='/%:')}?{search}", headers, body


def _text(value):
    if type(value) is list:
        return ",".join(map(_text, value))
    return value if type(value) is str else json.dumps(value)


def _pairs(name, value, style):
    if style == "json":
        return [(name, json.dumps(value))]
    if type(value) is dict:
        key = {"dotted": f"{name}.{{}}", "deepObject": f"{name}[{{}}]"}.get(style, "{}")
        return [pair for k, v in value.items() for pair in _pairs(key.format(k), v, style)]
    if type(value) is list and style in _DELIMITERS:
        return [(name, _DELIMITERS[style].join(map(_text, value)))]
    return [(name, _text(each)) for each in (value if type(value) is list else [value])]


def _encoded(content_type, value):
    if type(value) is dict and "urlencoded" in content_type:
        return content_type, urlencode({name: _field(each) for name, each in value.items()})
    if type(value) is dict and content_type == "multipart/form-data":
        head = f"--{_BOUNDARY}\r\nContent-Disposition: form-data; name="
        parts = (f'{head}"{name}"\r\n\r\n{_field(each)}\r\n' for name, each in value.items())
        return f"{content_type}; boundary={_BOUNDARY}", f"{''.join(parts)}--{_BOUNDARY}--\r\n"
    return content_type, json.dumps(value)  # also in place of XML and other syntaxes


def _field(value):
    return value if type(value) is str else json.dumps(value)
