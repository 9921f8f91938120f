# Each target first installs what it needs, into .venv and js/node_modules.
#
#   make lab          open JupyterLab on the first notebook
#   make test         lint, types, and the JS, Python and browser tests
#   make test-oldest  the Python tests on the oldest dependencies that pyproject.toml allows
#   make bundle       build js/src into slepwidget/static, which is committed
#   make bench        measure speed beside the peers
#   make reports      render the tutorials to HTML
#   make notebooks    run the tutorials and store their still figures
#
# TESTS=tests/io narrows the Python tests.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
RUN := "$(BIN)/python"
INSTALL := .venv/bin/uv pip install --quiet
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1 VECLIB_MAXIMUM_THREADS=1
export PATH := $(BIN):$(CURDIR)/.venv/node/bin:$(PATH)
# Without bytecode on disk, every new kernel would compile pandas and SciPy again.
unexport PYTHONDONTWRITEBYTECODE
MAKEFLAGS += --no-print-directory

.PHONY: lab test test-oldest bundle bench reports notebooks
.PHONY: lint types test-js test-python node debian-chromium browser

lab: .venv/lab.installed
	sh scripts/open_lab.sh

# The checks that need no browser run while it installs.
test:
	$(MAKE) --jobs 3 --keep-going browser types test-js lint
	$(MAKE) test-python

lint: .venv/dev.installed
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	.venv/bin/lint-imports --no-logo

types: .venv/dev.installed
	$(RUN) -m mypy

test-js: js/node_modules/.installed
	cd js && npm run --silent check && npm run --silent test

test-python: .venv/dev.installed
	$(ONE_THREAD) $(RUN) -m pytest -n 2 --dist worksteal $(TESTS)

# The test tools are the newest that go with those old versions.
test-oldest: .venv/dev.installed browser
	.venv/bin/uv venv --quiet --clear --python .venv/bin/python .venv/oldest
	$(INSTALL) --python .venv/oldest --resolution lowest-direct -e ".[lab,mesh]"
	.venv/bin/uv pip freeze --quiet --python .venv/oldest --exclude-editable > .venv/oldest/pins.txt
	$(INSTALL) --python .venv/oldest --constraints .venv/oldest/pins.txt -e ".[dev]"
	$(ONE_THREAD) .venv/oldest/bin/python -m pytest -n 2 --dist worksteal $(TESTS)

bundle: js/node_modules/.installed
	cd js && npm run --silent build

# The peers get an environment of their own, so that the tests never depend on them.
bench: .venv/dev.installed browser
	.venv/bin/uv venv --quiet --allow-existing --python .venv/bin/python .venv/bench
	$(INSTALL) --python .venv/bench -e ".[dev]" jupyter-scatter
	.venv/bench/bin/python -m benchmarks

# They run as copies, because one of them writes files beside itself.
reports: .venv/dev.installed
	rm -rf reports/notebooks
	$(RUN) -m slepwidget tutorials reports/notebooks >/dev/null
	status=0; for notebook in reports/notebooks/*.ipynb; do \
	  $(RUN) -m slepwidget report $$notebook --code -o reports/$$(basename $$notebook .ipynb).html \
	    || status=1; \
	done; rm -rf reports/notebooks; exit $$status

notebooks: .venv/dev.installed
	$(RUN) scripts/store_notebooks.py

.venv/bin/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { echo \
	  "slepwidget needs Python 3.11 or later. Name one, as in: make lab PYTHON=python3.12"; exit 1; }
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	$(RUN) -m pip install --quiet --disable-pip-version-check uv

# uv is many times quicker, but only pip reads a mirror or a proxy from pip's own settings.
.venv/%.installed: pyproject.toml | .venv/bin/uv
	$(INSTALL) --python .venv -e ".[$*]" || $(RUN) -m pip install --quiet -e ".[$*]"
	touch $@

js/node_modules/.installed: js/package.json js/package-lock.json | node
	cd js && npm install --no-save --no-audit --no-fund
	touch $@

node: | .venv/bin/uv
	@sh scripts/install_tool.sh node

# After node, because apt runs one install at a time.
debian-chromium: node
	@sh scripts/install_tool.sh debian-chromium

browser: debian-chromium .venv/dev.installed
	@sh scripts/install_tool.sh playwright-chromium
