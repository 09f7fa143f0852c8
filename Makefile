PYTHON ?= python3
NEWEST ?= python3.15
BIN := .venv/bin
INSTALLED := pyproject.toml streamlit_app.py .streamlit/config.toml
IN_PAIRS := --numprocesses 2 --dist worksteal
PYTEST := $(BIN)/pytest $(IN_PAIRS)

# The tests start hundreds of processes: keep the byte code of what they import.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test exhaustive quick bounds newest wheel lint bench

run: .venv/has-base
	$(BIN)/knocklab $(ARGS)

test: .venv/has-test
	$(PYTEST) -m "not exhaustive" $(ARGS)

exhaustive: .venv/has-test
	$(PYTEST) -m exhaustive $(ARGS)

quick: .venv/has-test
	$(BIN)/pytest -m "not exhaustive" tests/engine/model tests/engine/analysis tests/engine/user_strategies \
		tests/engine/lab/test_lab.py tests/engine/cli/test_commands.py $(ARGS)

# Compiled code reads past an array's end in silence, unless it is built like this.
bounds: .venv/has-test
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest tests/contract $(ARGS)

# Users' code is loaded and checked by Python's internals: its imports, classes and byte code.
newest: .venv/newest/has-test
	.venv/newest/bin/pytest $(IN_PAIRS) -m "not exhaustive" tests/engine/user_strategies \
		tests/engine/templates/test_check.py $(ARGS)

.venv/newest/has-test: $(INSTALLED)
	$(NEWEST) -m venv .venv/newest
	.venv/newest/bin/python -m pip install --quiet --editable . hypothesis pytest pytest-xdist
	@touch $@

# Builds the wheel and installs it, with all that it needs, in a clean environment.
wheel: .venv/has-test
	$(BIN)/pytest tests/install/test_install.py $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-test .venv/has-bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Knocklab needs Python 3.11 or later. Name one: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/has-base: $(INSTALLED) | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	@touch $@

.venv/has-%: $(INSTALLED) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@ .venv/has-base
