# Each target sets up what it needs in .venv, from pinned versions.
PYTHON ?= python3
BIN := .venv/bin
PINS := tools/gitnomic/data/requirements.txt
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: demo test lint bench install lock bytecode

demo: .venv/runtime
	$(BIN)/gitnomic demo $(ARGS)

test: bytecode
	$(BIN)/python -m pytest -n auto --dist worksteal $(ARGS)

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: bytecode
	$(BIN)/python -m bench $(ARGS)

# Where Python is told to write none, each of thousands of processes would compile the engine anew.
bytecode: .venv/development
	$(BIN)/python -m compileall -q tools

install: .venv/runtime
	@echo "Run '. $(BIN)/activate' to put gitnomic on your PATH."

lock: .venv/development
	$(LOCK) pyproject.toml -o $(PINS)
	$(LOCK) --group referee -c $(PINS) -o $(PINS:.txt=-referee.txt)
	$(LOCK) --group dev pyproject.toml -c $(PINS) -o requirements-dev.txt

.venv/runtime: pyproject.toml $(PINS)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gitnomic needs Python 3.11 or later; name one with: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) install -r $(PINS)
	$(PIP) install --no-deps --editable .
	touch $@

# The tests import little of these, so compiling them all would only add to the first run.
.venv/development: .venv/runtime requirements-dev.txt
	$(PIP) install --no-compile -r requirements-dev.txt
	touch $@
