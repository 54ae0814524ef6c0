"""Small OpenAPI catalogues written in a test."""

import json

from tests.indexes import built


def operation(key, name, summary, inputs=""):
    method, path = key.split()
    parameters = [{"name": name, "in": "query"} for name in inputs.split()]
    return path, method.lower(), {"operationId": name, "summary": summary, "parameters": parameters}


def api(title, *operations, provider=None):
    paths = {}
    for path, method, body in operations:
        paths.setdefault(path, {})[method] = body
    info = {"title": title, "version": "1", "x-providerName": provider or title}
    return json.dumps({"openapi": "3.0.3", "info": info, "paths": paths})


def catalogue(folder, files, **settings):
    (folder / "apis").mkdir()
    for name, text in files.items():
        (folder / "apis" / name).write_text(text)
    return built(folder / "apis", folder / "index.lmdb", **settings)
