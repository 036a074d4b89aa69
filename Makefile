PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --constraint constraints.txt
# Passed to Snakemake, as in: make ARGS="--configfile mine.yaml"
ARGS ?=

CARD := $(shell nvidia-smi -L 2>/dev/null | grep -c '^GPU')
INSTALLED := .venv/installed-$(if $(filter 0,$(CARD)),cpu,gpu)
TEST_TOOLS := .venv/installed-for-tests
# The tests start hundreds of jobs, each of which would otherwise compile the library again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: all check-wheel install lint test test-slow

all: install
	$(BIN)/snakemake --cores all $(ARGS)

install: $(INSTALLED)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "trailbench needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed-cpu: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	touch $@

# faiss-cpu and faiss-gpu install the same module, so the one must go before the other is laid down.
.venv/installed-gpu: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev,gpu]'
	if $(BIN)/python -m pip show --quiet faiss-gpu; then \
	    $(BIN)/python -m pip uninstall --yes faiss-cpu && $(PIP) --force-reinstall --no-deps faiss-gpu; fi
	touch $@

# The report is tested in a Chromium on PATH, or else in Playwright's own. With neither, those tests are skipped.
$(TEST_TOOLS): $(INSTALLED)
	$(PIP) --editable '.[liteparse,slurm]'
	command -v chromium || command -v chromium-browser || $(BIN)/playwright install --only-shell chromium || true
	touch $@

lint: $(TEST_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile rules workflow/setup.smk
	$(BIN)/mypy
	$(BIN)/lint-imports

test: $(TEST_TOOLS)
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not slow"

test-slow: $(TEST_TOOLS)
	$(BIN)/pytest -m slow

check-wheel: install
	$(BIN)/pytest tests/pipeline/test_wheel.py
