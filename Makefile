PYTHON ?= python3
BIN := .venv/bin
PAGES_JS := engine/fleetrules/web/public/static/*.js examples/game/*.js
MODULE_JS := engine/fleetrules/web/public/fleetrules.js engine/fleetrules/web/public/runtime

.PHONY: demo test thorough lint lint-js types dev docs bundle extension bench bench-short

demo: .venv/with-project
	$(BIN)/fleetrules check -r russian examples/boards/valid.txt
	@# This board is meant to be invalid, which is exit status 1.
	$(BIN)/fleetrules check -r russian examples/boards/touching.txt; test $$? -eq 1

test: .venv/with-test
	@echo "This leaves out the slow tests and tries fewer random cases; 'make thorough' runs all."
	HYPOTHESIS_PROFILE=quick $(BIN)/pytest -q -n 2 --dist worksteal -m 'not slow'

thorough: .venv/with-test
	$(BIN)/pytest -q -n 2 --dist worksteal

dev: .venv/with-dev

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: node_modules
	npx tsc
	npx tsc --project tests/web/typing
	npx tsc --project tests/web/typing --module esnext --moduleResolution bundler
	npx prettier --check --log-level warn $(PAGES_JS) $(MODULE_JS) 'scripts/**/*.{js,ts}' tests/web/typing
	@# Whatever passes through these is no longer checked.
	! grep -nE '([{<|:,]|=>) ?(any|Function)(\[| ?[]}>,)|;])|@ts-(ignore|nocheck)' $(PAGES_JS)

types: dev node_modules
	$(BIN)/python scripts/types/openapi.py | node scripts/types/declare.js

docs: .venv/with-test
	$(BIN)/python -m tests.word_tables
	$(BIN)/python -m tests.library_reference

bundle: node_modules
	node scripts/bundle_editor.js

extension:
	cd editors/vscode && npm install --ignore-scripts --no-audit --no-fund && npm run package

bench: .venv/with-bench
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks

bench-short: .venv/with-bench
	$(BIN)/python -m benchmarks --short

# The project, alone or with one of its extras.
.venv/with-%: pyproject.toml grammar/fleetrules.lark engine/fleetrules/language/tables.py
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".$(if $(filter project,$*),,[$*])"
	touch $@

node_modules: package.json
	npm install --ignore-scripts --no-audit --no-fund
	touch $@
