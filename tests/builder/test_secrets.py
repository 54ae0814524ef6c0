"""What people leave in a repository does not reach the index."""

import json

from tests.indexes import built


def test_settings_and_credentials_in_addresses_are_not_stored(tmp_path):
    repository = tmp_path / "repository"
    repository.mkdir()
    files = {
        "env.json": [{"name": "DB_PASSWORD", "value": "hunter2"}],
        "users.json": [{"id": 1, "name": "Test user", "password": "hunter2"}],
        "pets.json": {
            "openapi": "3.0.0",
            "servers": [{"url": "https://bot:hunter2@pets.example"}],
            "paths": {"/pets?api_key=x9&kind=cat": {"get": {}}},
        },
    }
    for name, content in files.items():
        (repository / name).write_text(json.dumps(content))
    engine = built(repository, tmp_path / "index.lmdb")
    assert b"hunter2" not in (tmp_path / "index.lmdb").read_bytes()
    (operation,) = engine.list("operation")[0]
    assert engine.get(operation.id).definition.url == "https://pets.example/pets?api_key=&kind=cat"
    assert {warning.path for warning in engine.info(0).warnings} >= {"env.json", "users.json"}
