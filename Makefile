PYTHON ?= python3
CATALOG ?= --sample
INDEX ?= apikin.lmdb
STUBS ?= client

VENV := .venv
BIN := $(VENV)/bin
PROTOC := $(VENV)/protoc

.PHONY: install demo build-index serve bench test lint protos

install: $(VENV)/.installed

demo: install
	$(BIN)/apikin demo

build-index: install
	$(BIN)/apikin build $(CATALOG) --index "$(INDEX)"

serve: install
	test -e "$(INDEX)" || $(BIN)/apikin build $(CATALOG) --index "$(INDEX)"
	$(BIN)/apikin serve --index "$(INDEX)"

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

protos: $(PROTOC)/.installed
	PATH="$(abspath $(PROTOC))/bin:$$PATH" python -m grpc_tools.protoc --proto_path=protos \
		--python_out=$(STUBS) --grpc_python_out=$(STUBS) \
		--mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet:$(STUBS) protos/apikin/v1/*.proto

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@

$(PROTOC)/.installed: pyproject.toml | $(BIN)/python
	$(PYTHON) -m venv $(PROTOC)
	$(PROTOC)/bin/python -m pip install --quiet "pip>=25.1"  # the first with --group
	$(PROTOC)/bin/python -m pip install --quiet --group protoc
	touch $@
