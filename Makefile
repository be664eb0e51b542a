PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed .venv/bin/nats-server

# Q goes through the environment unexpanded, so that quotes and dollar signs in it stay text.
Q ?= Why is the sky blue? Answer in two sentences.
export QUESTION := $(value Q)
unexport Q

.PHONY: run serve test lint bench schemas lock

run: $(READY)
	@$(BIN)/moot ask -- "$$QUESTION"

serve: $(READY)
	@exec $(BIN)/moot serve

test: lint $(READY) .venv/searx .venv/arcadedb $(if $(shell command -v npm),.venv/cypher-linter)
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks.overhead

schemas: .venv/installed
	$(BIN)/python -m moot_runtime.specification contracts/schemas

lock: .venv/installed
	$(BIN)/uv pip compile -q pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.txt

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Moot needs Python 3.11 or newer: make PYTHON=python3.11")'
	@test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/python -m pip install -q -c requirements.txt uv; } >&2
	@$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode -r requirements.txt -e .
	@touch $@

.venv/bin/nats-server: | .venv/installed
	@sh scripts/get-nats-server.sh $@ >&2

.venv/searx: | .venv/installed
	@sh scripts/get-searx.sh $@ >&2

.venv/arcadedb .venv/cypher-linter: | .venv/installed
	@PYTHON=$(BIN)/python sh scripts/get-graph-test-tools.sh $(@F) $@ >&2
