PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test test-papers test-backends test-oldest bench gpu-check lint format install

demo: $(INSTALLED)
	$(BIN)/snakemake --cores $(CORES) --rerun-incomplete --scheduler greedy --quiet rules progress host

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-papers: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 tests/backends/backend_papers.py

# Needs micromamba, mamba or conda, and for the cluster SLURM and munge. The first run builds envs/.
test-backends: $(INSTALLED)
	$(BIN)/pytest tests/backends/backend_*.py

# The lower bounds in pyproject.toml, in an environment of their own.
test-oldest: $(INSTALLED)
	$(BIN)/uv venv --clear --python $(BIN)/python build/oldest
	$(BIN)/uv pip install --python build/oldest --resolution lowest-direct --editable .
	$(BIN)/uv pip install --python build/oldest --editable '.[dev]'
	build/oldest/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# About two hours on 2 cores without bf16, which must do nothing else. Needs micromamba, mamba or conda.
bench: $(INSTALLED)
	PYTHONPATH=benchmarks $(BIN)/python -m speed $(OPTIONS)

# It installs nothing, so that it runs on a bare PyTorch image with no network.
gpu-check:
	PYTHONPATH=src $(firstword $(wildcard $(BIN)/python) $(PYTHON)) benchmarks/gpu_check.py

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/python .ci/lint_workflow.py

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile rules

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
