PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
CXX_FILES = $(shell find csrc examples tests benchmarks -name build -prune -o \
	\( -name '*.cpp' -o -name '*.h' -o -name '*.inc' -o -name '*.cu' \) -print)

export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: all runtime docs test cuda test-cuda sanitize lint format bench clean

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

# The CUDA back end alone. The runtime loads it from there if OPSMITH_CUDA_LIBRARY names it.
CUDA_BUILD = build/cuda-$(CUDA_ARCHITECTURE)
CUDA_LIBRARY = $(abspath $(CUDA_BUILD))/csrc/cuda/libopsmith_cuda.so
CUDA_ARCHITECTURE ?= 80

cuda: $(VENV)/requirements.txt
	$(BIN)/cmake -S . -B $(CUDA_BUILD) -G Ninja -DCMAKE_BUILD_TYPE=Release -DOPSMITH_CUDA=ON \
		-DCMAKE_CUDA_ARCHITECTURES=$(CUDA_ARCHITECTURE) -DPython_EXECUTABLE=$(abspath $(BIN))/python
	$(BIN)/cmake --build $(CUDA_BUILD) --target opsmith_cuda

# This fails, and does not skip, where there is no GPU.
test-cuda: CUDA_ARCHITECTURE = native
test-cuda: export OPSMITH_CUDA_LIBRARY = $(CUDA_LIBRARY)
test-cuda: runtime cuda
	$(BIN)/python -c 'import opsmith; opsmith.ones(1, device="cuda")'
	OPSMITH_TEST_DEVICE=cuda $(BIN)/pytest -rs -m hypothesis tests/runtime
	$(BIN)/pytest -rs tests/cuda/test_gpu.py
	$(BIN)/python -m benchmarks gpu

test: lint
	$(BIN)/pytest

sanitize:
	tools/sanitize.sh

format: $(VENV)/requirements.txt
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	@$(BIN)/clang-format -i $(CXX_FILES)

bench: runtime
	$(BIN)/python -m benchmarks

clean:
	rm -rf build
