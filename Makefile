# make run [SCANS=directory] [OPTIONS="--port 8001"]    make test    make lint

PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
BIN := .venv/bin
export SCANS

.PHONY: run test lint environment

run: $(UV)
	$(UV) sync --locked --no-dev --inexact
	$(BIN)/drollery up $(if $(SCANS),"$$SCANS",--demo) $(OPTIONS)

# The tests start a hundred processes, which need bytecode to start quickly. Libraries' own threads
# would only busy-wait for a core.
test: environment
	PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder $(OPTIONS)

lint: environment
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd gateway/web && npm ci --no-audit && npm run lint
	gateway/web/node_modules/.bin/buf lint protos

environment: $(UV)
	$(UV) sync --locked --inexact

.tools/bin/uv:
	$(PYTHON) deploy/fetch_uv.py .tools
