PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint kills installs reference benchmark lock clean

demo: $(INSTALLED)
	$(BIN)/graphbag demo

test: lint
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

kills: $(INSTALLED)
	GRAPHBAG_KILLS=200 $(BIN)/pytest tests/test_kills.py

installs: $(INSTALLED)
	GRAPHBAG_INSTALL_PYTHON=$(PYTHON) $(BIN)/pytest tests/test_installs.py

reference: $(INSTALLED)
	$(BIN)/python docs/reference.py > docs/commands.md

# Needs GRAPHBAG_DATA. GASTON, GBOLT and GEDLIB may name the binaries of peers.
benchmark: $(INSTALLED)
	for script in commands mining searching distance reading storing scale; do \
		$(BIN)/python benchmarks/$$script.py || exit; \
	done

$(INSTALLED): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt --editable .
	touch $@

# Needs uv on the path.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--no-header --no-annotate pyproject.toml --output-file requirements-dev.txt

clean:
	find src -name "*.nb[ci]" -delete
