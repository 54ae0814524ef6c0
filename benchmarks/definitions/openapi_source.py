"""A reading of OpenAPI 3 in JSON that shares no code with apikin's."""

import json
import re
from functools import lru_cache
from urllib.parse import unquote

_KEYS = {"ANY": "x-amazon-apigateway-any-method"}
_IGNORED_HEADERS = ("accept", "content-type", "authorization")  # OpenAPI 3, "Parameter Object"


@lru_cache(2)
def _load(path):
    return json.loads(path.read_bytes())


class Source:
    """One operation as its file has it."""

    def __init__(self, file, key):
        self.spec = _load(file)
        self.method, self.path = key.split(" ", 1)
        sections = (self.spec.get(name) or {} for name in ("paths", "x-ms-paths"))
        self.item = self.resolved(
            next(v for section in sections for k, v in section.items() if k.strip() == self.path)
        )
        self.operation = self.item[_KEYS.get(self.method, self.method.lower())]
        listed = [*self.item.get("parameters", []), *self.operation.get("parameters", [])]
        self.parameters = {
            (p["in"], p["name"]): p
            for p in map(self.resolved, listed)
            if p["in"] != "header" or p["name"].lower() not in _IGNORED_HEADERS
        }
        self.body = self.resolved(self.operation.get("requestBody", {}))

    def resolved(self, node):
        while isinstance(node, dict) and isinstance(node.get("$ref"), str):
            target = self.spec
            for token in unquote(node["$ref"]).partition("#")[2].split("/")[1:]:
                token = token.replace("~1", "/").replace("~0", "~")
                target = target[int(token) if isinstance(target, list) else token]
            node = target | {key: value for key, value in node.items() if key != "$ref"}
        return node

    def bases(self):
        servers = self.operation.get("servers") or self.item.get("servers")
        for server in servers or self.spec.get("servers") or [{"url": ""}]:
            url = server["url"]
            for name, variable in server.get("variables", {}).items():
                url = url.replace(f"{{{name}}}", str(variable["default"]))
            yield re.sub("^//", "https://", url).rstrip("/")

    def urls(self):
        path = self.path.removeprefix("/").replace("+}", "}")
        return [f"{base}/{path}" for base in self.bases()]

    def body_schema(self, content_type):
        content = self.body.get("content", {})
        wild = (media for name, media in content.items() if "*" in name)
        media = content[content_type] if content_type in content else next(wild, None)
        return None if media is None else media.get("schema", {})

    def fields(self, schema):
        """The properties of a schema and of its bases, and the names that they require."""
        schema = self.resolved(schema)
        properties, required = {}, set(schema.get("required", []))
        for base in schema.get("allOf", []):
            inherited, needed = self.fields(base)
            properties |= inherited
            required |= needed
        return properties | schema.get("properties", {}), required

    def is_read_only(self, schema):
        schema = self.resolved(schema)
        return schema.get("readOnly") or any(map(self.is_read_only, schema.get("allOf", [])))

    def required(self, definition):
        """Each required input's location and name. A whole body has no name."""
        found = {key for key, p in self.parameters.items() if p.get("required") or key[0] == "path"}
        found |= {("path", name) for name in re.findall(r"\{([^{}/]+)\}", self.urls()[0])}
        if not self.body.get("content"):
            return found
        properties, required = self.fields(self.body_schema(definition.content_type))
        writable = {name for name, each in properties.items() if not self.is_read_only(each)}
        if not writable:
            return found | ({("body", "")} if self.body.get("required") else set())
        return found | {("body", name) for name in required - (properties.keys() - writable)}
