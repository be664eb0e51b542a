VERSION := $(shell cat .python-version)
PYTHON ?= $(VERSION)
BIN := .venv/bin
READY := .venv/installed .venv/bin/nats-server
COMPILE := $(BIN)/uv pip compile -q pyproject.toml --universal --python-version $(VERSION) --no-header --no-annotate

# Q goes through the environment unexpanded, so that quotes and dollar signs in it stay text.
Q ?= Why is the sky blue? Answer in two sentences.
export QUESTION := $(value Q)
unexport Q

.PHONY: chaos up secrets rehearse run serve test lint bench schemas lock

run: $(READY)
	@$(BIN)/moot ask -- "$$QUESTION"

serve: $(READY)
	@exec $(BIN)/moot serve $(ARGS)

test: lint $(READY) .venv/deploy-tools .venv/searx .venv/chromium .venv/arcadedb $(if $(shell command -v npm),.venv/cypher-linter .venv/openai-node)
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY) .venv/langgraph .venv/postgres
	$(BIN)/python -m benchmarks.speed $(ARGS)

up:
	@sh scripts/write-secrets.sh .env MOOT_API_KEYS BUS_PASSWORD GRAPH_PASSWORD SEARXNG_SECRET MOOT_MODEL_KEY
	docker compose build
	docker compose up --detach --wait $(ARGS)
	@echo "Moot is at http://$$(docker compose port gateway 8000), and its key is in .env."

secrets:
	@sh scripts/write-secrets.sh deploy/k8s/secrets/keys.env MOOT_API_KEYS
	@sh scripts/write-secrets.sh deploy/k8s/secrets/outside.env
	@sh scripts/write-secrets.sh deploy/k8s/secrets/inside.env \
		BUS_PASSWORD ROUTE_PASSWORD GRAPH_PASSWORD SEARXNG_SECRET MOOT_MODEL_KEY

rehearse: $(READY) .venv/searx .venv/arcadedb .venv/deploy-tools
	$(BIN)/pytest -q -s tests/deploy/rehearsal.py

chaos: $(READY)
	$(BIN)/python -m benchmarks.chaos $(ARGS)

schemas: .venv/installed
	$(BIN)/python -m moot_runtime.specification contracts/schemas

lock: .venv/installed
	$(COMPILE) $(ARGS) --extra dev -o requirements.txt
	$(COMPILE) $(ARGS) --extra bench -c requirements.txt -o benchmarks/requirements.txt

.venv/made: .python-version
	@echo "Setting up .venv, which can take a minute" >&2
	@sh scripts/make-venv.sh $(PYTHON) >&2
	@touch $@

.venv/installed: .venv/made pyproject.toml requirements.txt
	@$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -r requirements.txt -e .
	@touch $@

.venv/bin/nats-server: | .venv/installed
	@sh scripts/get-nats-server.sh $@ >&2

.venv/langgraph: .venv/made benchmarks/requirements.txt | .venv/installed
	@$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -r benchmarks/requirements.txt
	@touch $@

.venv/postgres: | .venv/installed
	@sh scripts/get-postgres.sh $@ >&2

.venv/chromium: | .venv/installed
	@sh scripts/get-chromium.sh $@ >&2

.venv/searx: | .venv/installed
	@sh scripts/get-searx.sh $@ >&2

.venv/arcadedb .venv/cypher-linter: | .venv/installed
	@PYTHON=$(BIN)/python sh scripts/get-graph-test-tools.sh $(@F) $@ >&2

.venv/openai-node: | .venv/installed
	@sh scripts/get-openai-node.sh $@ >&2

.venv/deploy-tools: | .venv/installed
	@sh scripts/get-deploy-test-tools.sh $@ >&2
