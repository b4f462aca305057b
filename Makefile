PYTHON ?= python3
BIN = .venv/bin
PIP = $(BIN)/python -m pip install --quiet --constraint constraints.txt
# pip does not compile an editable install, and a bot that cannot write here would do so at every start.
COMPILE = $(BIN)/python -m compileall -q mailbot engine

.PHONY: demo test test-servers lint benchmark

demo: .venv/.installed
	$(BIN)/mailbot demo

test: .venv/.test
	$(BIN)/pytest -n auto

# Needs Debian's dovecot-imapd, postfix, postgresql, chromium, mlmmj, epubcheck and default-jre-headless.
test-servers: .venv/.dev .mailman/.installed
	$(BIN)/pytest -m servers
	$(BIN)/python -m tests.servers.postgres $(BIN)/pytest -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs Debian's dovecot-imapd.
benchmark: .venv/.test
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	$(COMPILE)
	touch $@

.venv/.test .venv/.dev: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[$*]'
	$(COMPILE)
	touch $@

.mailman/.installed: tests/servers/mailman-requirements.txt
	$(PYTHON) -m venv .mailman
	.mailman/bin/python -m pip install --quiet --requirement $<
	touch $@
