# Each target creates .venv and installs what it needs. `make` alone lists them.

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check $(PIP_FLAGS) -c constraints.txt
REQUIREMENTS := settings.ini constraints.txt
QUARTO ?= $(if $(shell command -v quarto),quarto,.venv/quarto/run)

.PHONY: help demo test lab docs lint export sync wheel oldest newest bench install oracle quarto

help:
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-8s %s\n", $$1, $$2}' Makefile

demo: .venv/.run ## Train on the bundled log, and predict its running cases
	$(BIN)/taco demo

# numba's cache does not notice a change in a kernel's helper, so the tests get an empty one.
test: .venv/.dev ## Run every notebook against the exported package, and require 90% coverage
	@$(BIN)/coverage erase
	@cache=$$(mktemp -d) && trap 'rm -rf "$$cache"' EXIT && \
	NUMBA_CACHE_DIR="$$cache" $(BIN)/python tools/run_notebooks.py --coverage

lab: .venv/.dev ## Open the notebooks in JupyterLab
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab --ip=127.0.0.1 $(LAB_FLAGS) nbs

docs: .venv/.dev quarto ## Build the site in _docs/, and check its links (needs Quarto or micromamba)
	$(BIN)/python tools/build_docs.py --quarto "$(QUARTO)"
	$(BIN)/python tools/check_links.py _docs
	$(BIN)/python tools/check_docs.py

lint: .venv/.dev ## Run ruff, import-linter and mypy, and compare the requirements with the imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/python tools/check_requirements.py imports

export: .venv/.dev ## Write taco/ and README.md from the notebooks
	$(BIN)/python tools/export.py

sync: .venv/.dev ## Check that taco/ and README.md match the notebooks
	$(BIN)/python tools/export.py --check

wheel: .venv/.dev ## Build the wheel, and try it in a clean environment
	$(BIN)/python tools/check_wheel.py

oldest: ## Run the notebooks in a clean environment with the oldest version of each requirement
	$(PYTHON) tools/check_requirements.py oldest

newest: ## The same with the newest versions; set PYTHON to the newest Python
	$(PYTHON) tools/check_requirements.py newest

bench: oracle ## Measure again, one page at a time (needs the public logs in TACO_DATA)
	@test -d "$(TACO_DATA)" || { echo "Set TACO_DATA to the folder of the public logs." >&2; exit 1; }
	$(INSTALL) rustxes
	$(BIN)/python tools/run_notebooks.py --slow --save --jobs 1 nbs/benchmarks/*.ipynb
	$(BIN)/nbdev-clean --fname nbs/benchmarks

install: .venv/.dev ## Only install, with the development tools

oracle: .venv/.oracle ## Add Declare4Py, which one check and one benchmark compare with

quarto: $(filter .venv/%,$(QUARTO))

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("taco needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv

.venv/.run: $(REQUIREMENTS) | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/.dev: $(REQUIREMENTS) | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	@touch .venv/.run $@

# Declare4Py's own requirements would bring lark-parser, which overwrites lark. Its checker imports only these four.
.venv/.oracle: | .venv/.dev
	$(INSTALL) boolean.py clingo logaut mlxtend
	$(INSTALL) --no-deps declare4py==2.2.0
	@touch $@

# conda-forge's Quarto runs only inside its environment.
.venv/quarto/run: | $(BIN)/python
	@command -v micromamba >/dev/null || { echo "Install Quarto (quarto.org) or micromamba first." >&2; exit 1; }
	micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/quarto" --override-channels -c conda-forge quarto
	@printf '#!/bin/sh\nexec micromamba run --prefix "$$(dirname "$$0")" quarto "$$@"\n' > $@
	@chmod +x $@
