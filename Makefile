PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# The interpreter that runs the GPU kernels on a CPU. A CUDA build of PyTorch brings its own Triton.
TRITON := triton==3.9.0; sys_platform == 'linux'

.PHONY: demo test lint install

demo: $(INSTALLED)
	$(BIN)/eatm learn

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(BIN)/pip show --quiet triton 2>/dev/null || $(BIN)/pip install --quiet "$(TRITON)"
	touch $@
