PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NPM := build/npm

.PHONY: demo test lint image action contract speed model pins

demo: $(VENV)/.installed
	$(BIN)/followup demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

image: $(VENV)/.installed
	PYTHON=$(BIN)/python scripts/check-image

action: $(VENV)/.installed
	PYTHON=$(BIN)/python scripts/check-action

# These two need Node.js, and install other people's packages under build/.
contract: $(VENV)/.installed-dev
	npm install --no-audit --no-fund --prefix $(NPM) @octokit/openapi@24.0.0 @octokit/webhooks-examples@7.6.1 \
		@octokit/graphql-schema@16.0.0
	OCTOKIT=$(NPM)/node_modules/@octokit $(BIN)/pytest tests/contract.py

speed: $(VENV)/.installed
	npm install --no-audit --no-fund --prefix $(NPM) probot@14.3.2
	$(BIN)/python -m benchmarks.speed --node-modules $(NPM)/node_modules $(ARGS)

# It installs PyTorch and transformers under build/, and downloads a small model.
model: $(VENV)/.installed
	$(PYTHON) -m venv build/model
	build/model/bin/pip install --quiet torch==2.13.0 'transformers[serving]>=5,<6' pillow requests
	$(BIN)/python -m scripts.try_model build/model/bin/transformers

PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
# gidgethub needs these only to sign as an App, which a workflow never does.
FOR_APPS := $(addprefix --no-emit-package ,pyjwt cryptography cffi pycparser)
pins:
	$(PIN) pyproject.toml --extra postgres -o requirements.txt
	$(PIN) pyproject.toml --extra postgres --extra dev -c requirements.txt -o requirements-dev.txt
	$(PIN) --group action $(FOR_APPS) -c requirements.txt -o action/requirements.txt

$(VENV)/.installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -c requirements.txt -e .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@
