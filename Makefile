# Each target first installs what it needs, into .venv and js/node_modules.
#
#   make lab            open JupyterLab on the first notebook
#   make test           lint, types, and the JS, Python and browser tests
#   make test-oldest    the Python tests on Colab's versions; test-oldest-quick runs a slice
#   make test-browsers  the explorer in Debian's Firefox and WebKit
#   make bundle         build js/src into slepwidget/static, which is committed
#   make bench          measure speed beside the peers
#   make reports        render the tutorials to HTML
#   make notebooks      run the tutorials and store their still figures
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

.PHONY: lab test test-oldest test-oldest-quick test-browsers bundle bench reports notebooks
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

test-python: .venv/dev.installed js/node_modules/.installed
	$(ONE_THREAD) $(RUN) -m pytest -n 2 --dist worksteal $(TESTS)

test-oldest: .venv/oldest/installed js/node_modules/.installed browser
	$(ONE_THREAD) .venv/oldest/bin/python -m pytest -n 2 --dist worksteal $(TESTS)

# What depends most on the versions: pandas without copy-on-write, the traits, and a real kernel.
test-oldest-quick: .venv/oldest/installed
	$(ONE_THREAD) .venv/oldest/bin/python -m pytest -q -p no:cacheprovider \
	  tests/graph/test_core.py tests/graph/test_table.py tests/tables/test_node_tables.py \
	  tests/tables/test_numbering.py \
	  tests/report/test_archive_types.py tests/widget/test_explorer.py \
	  tests/report/test_notebook_report.py::test_no_more_travels_than_in_a_page

test-browsers: .venv/dev.installed
	@sh scripts/install_tool.sh other-browsers
	$(ONE_THREAD) xvfb-run -a -s "-screen 0 1400x1500x24" $(RUN) -m pytest tests/other_browsers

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

# This fails if a bound excludes a pin. JupyterLab shows ipywidgets 7 only with its old extension.
.venv/oldest/installed: pyproject.toml scripts/colab-pins.txt | .venv/bin/uv
	.venv/bin/uv venv --quiet --clear --python .venv/bin/python .venv/oldest
	$(INSTALL) --python .venv/oldest -r scripts/colab-pins.txt -e ".[dev]" "jupyterlab_widgets<2"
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
