# .ci/run may have put a faster Python in build/.
PYTHON ?= $(or $(wildcard $(CURDIR)/build/python/bin/python3),python3)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
FOLDERS := bots cli games ladder processes protocol records server storage web
TYPES := $(shell find games bots records -name '*.pxd')

.PHONY: serve quick test lint build clean

# Start the server with house bots. Pass options as: make serve ARGS="--port 9000"
serve: build
	@echo "The plyhall command is $(CURDIR)/$(BIN)/plyhall"
	@exec $(BIN)/plyhall serve $(ARGS)

# The tests start many processes, and each would compile the source again where Python may not write its cache.
# They also wait for those processes and for clocks, so it takes three at a time to keep two cores busy.
test: .venv/dev build
	@$(BIN)/python -m compileall -q $(FOLDERS)
	$(BIN)/python -m pytest --numprocesses 3 --dist worksteal $(ARGS)

quick:
	@$(MAKE) --no-print-directory test ARGS='-m "not slow" $(ARGS)'

# mypy reads the folders under their installed names, through a tree of links.
lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p build/src/plyhall
	@for folder in $(FOLDERS); do ln -sfn ../../../$$folder build/src/plyhall/$$folder; done
	@ln -sfn ../../tuning build/src/tuning
	cd build/src && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p plyhall -p tuning
	$(BIN)/lint-imports

build: .venv/compiled

.venv/compiled: .venv/installed $(TYPES) $(TYPES:.pxd=.py) $(wildcard games/native/runtime/* games/native/bridge/*.p[xy][xi])
	$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

.venv/installed: pyproject.toml setup.py constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "plyhall needs Python 3.11 or later: try make PYTHON=python3.11")'
	@echo "Making the environment in .venv and compiling the search. This takes a minute or two."
	$(PYTHON) -m venv .venv
	$(PIP) 'pip>=25.1' setuptools cython
	$(PIP) --no-build-isolation --editable .
	@touch $@ .venv/compiled

.venv/dev: .venv/installed
	$(PIP) --group dev
	@touch $@

clean:
	rm -rf .venv build dist *.egg-info
	find $(FOLDERS) \( -name '*.so' -o -name '*.pyd' \) -delete
