PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo install test lint requirements

demo: .venv/installed  ## learn a relation, harvest a small corpus and answer questions
	$(BIN)/harvest demo

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

requirements:  ## pin what pyproject.toml asks for, keeping the pins that still fit; needs uv
	uv pip compile --quiet --universal --python-version 3.14 --no-annotate --custom-compile-command "make requirements" \
		--output-file requirements.txt pyproject.toml
	uv pip compile --quiet --universal --python-version 3.14 --no-annotate --custom-compile-command "make requirements" \
		--output-file requirements-dev.txt --extra dev --constraint requirements.txt pyproject.toml

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "The pinned libraries need Python 3.14 or later")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements-dev.txt --editable '.[dev]'
	touch $@
