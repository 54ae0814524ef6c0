"""What is wrong with a request, by the schemas of its OpenAPI source."""

import json
import re
from contextlib import suppress
from urllib.parse import parse_qsl, quote, unquote

from jsonschema import Draft4Validator, Draft202012Validator, ValidationError, validators


def faults(source, method, path, query, headers, body):

    values = next(filter(None, (_matched(url, path) for url in source.urls())), None)
    if method != source.method or values is None:
        return [f"{method} {path} is not {source.urls()[0]}"]
    cookies = dict(pair.split("=", 1) for pair in headers.get("Cookie", "").split("; ") if pair)
    found = []
    for (place, name), parameter in source.parameters.items():
        given = {"path": values, "header": headers, "cookie": cookies, "query": query}[place].get(
            name
        )
        schema = parameter.get("schema", {})
        if given is None:
            is_absent = place == "path" or source.resolved(schema).get("type") == "object"
            found += [f"{name} is missing"] if parameter.get("required") and not is_absent else []
        else:
            text = ",".join(given) if place == "query" else given
            found += _invalid_as_text(source, text, schema)
    return found + _body_faults(source, headers.get("Content-Type", ""), body)


def _matched(url, path):
    template = re.split("[?#]", re.sub(r"^\w+://[^/]*", "", url))[0]
    parts = re.split(r"\{([^{}/]+)\}", template)
    pattern = "([^/]+)".join(re.escape(quote(part, safe="/%:")) for part in parts[::2])
    found = re.fullmatch(pattern, path)
    return found and {"": "", **dict(zip(parts[1::2], map(unquote, found.groups()), strict=True))}


def _body_faults(source, content_type, body):
    if not body and not content_type:
        is_needed = source.body.get("required") and source.body.get("content")
        return ["the body is missing"] if is_needed else []
    media_type = content_type.removesuffix("; boundary=boundary")
    schema = source.body_schema(media_type)
    if schema is None:
        return [f"{media_type} is not accepted"] if source.body else []
    with suppress(ValueError):
        return _invalid(source, json.loads(body), schema)
    fields = dict(re.findall(r'name="(.*)"\r\n\r\n(.*)\r\n', body) or parse_qsl(body))
    properties, _ = source.fields(schema)
    for name, text in fields.items():
        valid = (v for v in _readings(text) if not _invalid(source, v, properties.get(name, {})))
        fields[name] = next(valid, text)
    return _invalid(source, fields, schema)


def _readings(text):
    """What a text may stand for, since a URL or a form has no types."""
    yield from (text, text.split(","))
    for each in text, f"[{text}]":
        with suppress(ValueError):
            yield json.loads(each)


def _invalid_as_text(source, text, schema):
    return min((_invalid(source, value, schema) for value in _readings(text)), key=len)


def _invalid(source, value, schema):
    is_new = source.spec["openapi"] >= "3.1"
    draft = Draft202012Validator if is_new else Draft4Validator

    def reference(validator, target, instance, _):
        yield from validator.descend(instance, source.resolved({"$ref": target}))

    def required(_validator, names, instance, node):
        for name in names if type(instance) is dict and type(names) is list else ():
            if name not in instance and not source.is_read_only(
                source.fields(node)[0].get(name, {})
            ):
                yield ValidationError(f"{name} is missing")

    def pattern(validator, text, instance, node):
        with suppress(re.error):  # Python cannot read some, such as \p{L}
            yield from draft.VALIDATORS["pattern"](validator, text, instance, node)

    kind = validators.extend(draft, {"$ref": reference, "required": required, "pattern": pattern})
    return [error.message for error in kind(schema).iter_errors(value)]
