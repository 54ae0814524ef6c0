"""A reading of `.proto` files by protoc, which `make protos` installs."""

import json
import re
import subprocess
import tempfile
from functools import lru_cache
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

_PROTOC = [Path(__file__).parents[2] / ".venv/protoc/bin/python", "-m", "grpc_tools.protoc"]
_REQUIRED = 2  # of google.api.FieldBehavior
_OUTPUT_ONLY = 3


@lru_cache(1)
def compiled(catalogue, names):
    """One pool for each file, from a single run of protoc unless some file fails."""
    with tempfile.NamedTemporaryFile() as out:
        options = [f"-I{catalogue}", "--include_imports", f"-o{out.name}"]
        if subprocess.run([*_PROTOC, *options, *names], capture_output=True).returncode:
            if len(names) == 1:
                return {}
            half = len(names) // 2
            return compiled(catalogue, names[:half]) | compiled(catalogue, names[half:])
        pool = descriptor_pool.DescriptorPool()
        for file in descriptor_pb2.FileDescriptorSet.FromString(out.read()).file:
            pool.Add(file)
    return dict.fromkeys(names, pool)


class Source:
    def __init__(self, pool, item_id):
        owner, _, name = item_id.partition("#")
        file, _, service = owner.partition(":")
        services = pool.FindFileByName(file).services_by_name
        self.pool = pool
        self.service = services[service] if service else next(iter(services.values()))
        self.rpc = self.service.methods_by_name[name]
        self.rule = self._option(self.rpc, "google.api.http")
        verb = self.rule.WhichOneof("pattern") if self.rule else None
        self.method = (verb or "").upper()
        self.template = getattr(self.rule, verb) if verb else ""

    def _option(self, descriptor, name):
        try:
            extension = self.pool.FindExtensionByName(name)
        except KeyError:
            return None
        kind = message_factory.GetMessageClass(extension.containing_type)
        if extension.message_type:
            message_factory.GetMessageClass(extension.message_type)
        return kind.FromString(descriptor.GetOptions().SerializeToString()).Extensions[extension]

    def json_path(self, path):
        message, names = self.rpc.input_type, []
        for step in path.split("."):
            names.append(message.fields_by_name[step].json_name)
            message = message.fields_by_name[step].message_type
        return ".".join(names)

    def urls(self):
        host = (self._option(self.service, "google.api.default_host") or "").removesuffix(":443")
        path = re.sub(r"\{([\w.]+)[^}]*\}", lambda m: f"{{{self.json_path(m[1])}}}", self.template)
        path = path or f"/{self.service.full_name}/{self.rpc.name}"
        return [f"https://{host}{path}" if host else path]

    def _needed(self, message):
        for field in message.fields:
            behaviours = self._option(field, "google.api.field_behavior") or ()
            oneof = field.containing_oneof
            is_free = not oneof or oneof.name.startswith("_")
            if _REQUIRED in behaviours and _OUTPUT_ONLY not in behaviours and is_free:
                yield field

    def required(self, _definition):
        in_path = set(re.findall(r"\{([\w.]+)", self.template))
        found = {("path", self.json_path(name)) for name in in_path}
        body = self.rule.body if self.method else "*"
        for field in self._needed(self.rpc.input_type):
            if field.name == body:
                found.add(("body", ""))
            elif field.name not in in_path:
                found.add(("body" if body == "*" else "query", field.json_name))
        return found

    def faults(self, method, path, query, _headers, body):
        """Transcodes the call as a gateway would, with protobuf's own JSON parser."""
        message = message_factory.GetMessageClass(self.rpc.input_type)()
        fields = json.loads(body or "{}")
        if self.method and self.rule.body not in ("", "*"):
            fields = {self.json_path(self.rule.body): fields} if body else {}
        pairs = [(name, values[0]) for name, values in query.items()]
        if self.method:
            matched = re.fullmatch(_route_pattern(self.template), path)
            if method != self.method or not matched:
                return [f"{method} {path} is not {self.template}"]
            names = map(self.json_path, re.findall(r"\{([\w.]+)", self.template))
            pairs += zip(names, matched.groups(), strict=True)
        for name, text in pairs:
            _put(fields, self.rpc.input_type, name.split("."), text)
        try:
            json_format.ParseDict(fields, message, descriptor_pool=self.pool)
        except json_format.ParseError as error:
            return [str(error)]
        needed = self._needed(self.rpc.input_type)
        return [f"{field.name} is missing" for field in needed if field.json_name not in fields]


def _route_pattern(template):
    def segments(text):
        return re.escape(text).replace(r"\*\*", ".+").replace(r"\*", "[^/]+")

    parts = re.split(r"\{[\w.]+=?([^}]*)\}", template)
    return "".join(
        f"({segments(part or '*')})" if place % 2 else segments(part)
        for place, part in enumerate(parts)
    )


def _put(fields, message, steps, text):
    field = next(each for each in message.fields if each.json_name == steps[0])
    if steps[1:]:
        return _put(fields.setdefault(steps[0], {}), field.message_type, steps[1:], text)
    value = text == "true" if field.type == field.TYPE_BOOL else text
    fields[steps[0]] = [value] if field.is_repeated else value
    return None
