PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
CXX_FILES = $(shell find csrc examples tests benchmarks -name build -prune -o \
	\( -name '*.cpp' -o -name '*.h' -o -name '*.inc' -o -name '*.cu' \) -print)

export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: all runtime docs test cuda test-cuda cuda-wheels sanitize lint format bench clean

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
CUDA_ARCHITECTURE ?= 80

cuda: $(VENV)/requirements.txt
	$(BIN)/cmake -S . -B $(CUDA_BUILD) -G Ninja -DCMAKE_BUILD_TYPE=Release -DOPSMITH_CUDA=ON \
		-DCMAKE_CUDA_ARCHITECTURES=$(CUDA_ARCHITECTURE) -DPython_EXECUTABLE=$(abspath $(BIN))/python
	$(BIN)/cmake --build $(CUDA_BUILD) --target opsmith_cuda

# A GPU's machine may have no network. So this takes the first Python that has torch, and what else
# it needs from the folder of wheels. Only if there is no such Python does it create the environment.
HAS_TORCH = import importlib.util as u; exit(not u.find_spec("torch"))
CANDIDATES = $(if $(filter file,$(origin PYTHON)),$(BIN)/python) $(PYTHON)
PYTHON_AT_HAND = $(firstword $(foreach each,$(CANDIDATES), \
	$(shell $(each) -c '$(HAS_TORCH)' 2>/dev/null && echo $(each))))
WHEELS ?= build/cuda-wheels

# This fails, and does not skip, where there is no GPU.
test-cuda: CUDA_ARCHITECTURE = $(if $(REHEARSE),90,native)
test-cuda:
	$(if $(PYTHON_AT_HAND),,$(MAKE) $(VENV)/requirements.txt)
	$(or $(PYTHON_AT_HAND),$(BIN)/python) -m tools.cuda test $(STAGES) --wheels $(WHEELS) \
		--architecture $(CUDA_ARCHITECTURE) $(if $(REHEARSE),--rehearse)

cuda-wheels:
	$(PYTHON) -m tools.cuda wheels --wheels $(WHEELS) \
		$(if $(FOR_PYTHON),--python-version $(FOR_PYTHON)) $(if $(FOR_MACHINE),--machine $(FOR_MACHINE))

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
