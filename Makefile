PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
NEW_ENOUGH := import sys; sys.version_info >= (3, 11) or sys.exit("K-Means Lab needs Python 3.11 or later. Try: make run PYTHON=python3.11")
KERNELS := $(wildcard kmeans/core/*.py kmeans/core/*/*.py) $(shell grep -rlsF --include='*.py' core.compiled kmeans)

.PHONY: run test lint

run: $(VENV)/.compiled
	$(BIN)/streamlit run app.py $(ARGS)

test: $(VENV)/.dev $(VENV)/.compiled
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: $(VENV)/.dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npx --no-install eslint

$(VENV)/.app: requirements.txt
	@$(BIN)/python -c '$(NEW_ENOUGH); import pip' 2>/dev/null || { $(PYTHON) -c '$(NEW_ENOUGH)' && $(PYTHON) -m venv --clear $(VENV); }
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

$(VENV)/.compiled: $(VENV)/.app $(KERNELS)
	@echo "Compiling the engine, once."
	$(BIN)/python -m kmeans.warming
	touch $@

$(VENV)/.dev: $(VENV)/.app pyproject.toml
	$(BIN)/pip install --quiet -e ".[dev]"
	touch $@

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
