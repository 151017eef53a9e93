PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint check-install

run: .venv/installed
	$(BIN)/pxgl $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

check-install: .venv/installed-dev
	$(BIN)/pytest tests/browser/check_install.py $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -c constraints.txt -e ".[dev,cluster]"
	touch $@
