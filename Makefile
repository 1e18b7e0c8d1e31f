PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
CXX_FILES = $(shell find csrc examples tests benchmarks -name build -prune -o \
	\( -name '*.cpp' -o -name '*.h' -o -name '*.inc' \) -print)

export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: all runtime docs test lint format bench clean

all: docs
	@echo
	@echo "bindings:  build/runtime/generated/csrc/opsmith"
	@echo "stubs:     runtime/opsmith/_ops.pyi"
	@echo "docs:      build/html/index.html"
	@echo "command:   $(BIN)/opsmith"

# The requirements come first and alone, so that the runtime is compiled only once, below.
$(VENV)/requirements.txt: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -c 'import tomllib; p = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
		print(*p["dependencies"], *p["optional-dependencies"]["dev"], sep="\n")' > $@.new
	$(BIN)/python -m pip install --quiet -r $@.new
	mv $@.new $@

runtime: $(VENV)/requirements.txt
	$(BIN)/python -m pip install --quiet --no-build-isolation --no-deps \
		--config-settings=build-dir=build/runtime --editable .

docs: runtime
	$(BIN)/opsmith docs

lint: runtime
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	@$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)

test: lint
	$(BIN)/pytest

format: $(VENV)/requirements.txt
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	@$(BIN)/clang-format -i $(CXX_FILES)

bench: runtime
	$(BIN)/python -m benchmarks

clean:
	rm -rf build
