PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
ENVIRONMENT := .venv/.installed

.PHONY: all environment test quick benchmark lint pins

all: $(ENVIRONMENT)  ## Run the sweep in config.yaml.
	$(BIN)/snakemake --cores $(CORES)

environment: $(ENVIRONMENT)

test: $(ENVIRONMENT)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

quick: $(ENVIRONMENT)  ## The tests that are not marked slow.
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not slow"

benchmark: $(ENVIRONMENT)  ## ONLY="dominance rankings" picks some.
	PYTHONPATH=tests $(BIN)/python -m benchmarks $(ONLY)

lint: $(ENVIRONMENT)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

pins:  ## After a change to the dependencies in pyproject.toml. Needs uv.
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file envs/requirements.txt

$(ENVIRONMENT): envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement envs/requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q src
	touch $@
