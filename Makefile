PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
CXX_FILES = $(shell find csrc examples tests benchmarks -name build -prune -o \
	\( -name '*.cpp' -o -name '*.h' -o -name '*.inc' -o -name '*.cu' \) -print)

export PATH := $(abspath $(BIN)):$(PATH)
# The tests start hundreds of Pythons, and each would compile the same modules.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: all tools generator runtime docs lint pytest test test-quick test-long test-platforms test-all
.PHONY: cuda test-cuda cuda-wheels sanitize format bench clean
# Several targets run pip on the one environment.
.NOTPARALLEL:

all: docs
	@echo
	@echo "bindings:  build/runtime/generated/csrc/opsmith"
	@echo "stubs:     runtime/opsmith/_ops.pyi"
	@echo "docs:      build/html/index.html"
	@echo "command:   $(BIN)/opsmith"

# The requirements come first and alone, so that the runtime is compiled only once, below.
# Each of these files lists what was installed: for Opsmith and its manual, and for the tests.
PRODUCT := $(VENV)/requirements.txt
TOOLS := $(VENV)/requirements-dev.txt

# pip would write bytecode on one core. Like pip, this passes over a file that does not compile.
define install
$(BIN)/python -c 'import tomllib; p = tomllib.load(open("pyproject.toml", "rb")); \
	print(*$(1), sep="\n")' > $@.new
$(BIN)/python -m pip install --quiet --no-compile -r $@.new
@$(BIN)/python -m compileall -qq -j0 $(VENV)/lib 2>/dev/null || true
@mv $@.new $@
endef

$(PRODUCT): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(call install,p["project"]["dependencies"] + p["build-system"]["requires"])

$(TOOLS): $(PRODUCT)
	$(call install,p["project"]["optional-dependencies"]["dev"])

tools: $(TOOLS)

EDITABLE = $(BIN)/python -m pip install --no-build-isolation --no-deps

# The tests compile the runtime again from its sdist, and find its objects here.
export OPSMITH_TEST_OBJECTS ?= $(abspath build/objects)
LAUNCHER = $(abspath $(BIN))/python;-IS;$(abspath tools/share_objects.py);$(OPSMITH_TEST_OBJECTS)

# Only a verbose pip shows Ninja's progress.
runtime: $(PRODUCT)
	CMAKE_CXX_COMPILER_LAUNCHER="$(LAUNCHER)$${CMAKE_CXX_COMPILER_LAUNCHER:+;$$CMAKE_CXX_COMPILER_LAUNCHER}" \
		$(EDITABLE) --verbose --config-settings=build-dir=build/runtime --editable .

# The whole of Opsmith has the generator too, and is not replaced.
generator: $(PRODUCT)
	$(BIN)/opsmith --version 2>/dev/null || $(EDITABLE) --quiet --editable codegen

docs: runtime
	$(BIN)/opsmith docs

lint: generator $(TOOLS)
	$(BIN)/opsmith generate --only stubs -o runtime
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/ty check --quiet runtime
	$(BIN)/pyrefly check --summary=none
	$(BIN)/lint-imports --no-logo
	@$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)

# The CUDA back end alone. The runtime loads it from there if OPSMITH_CUDA_LIBRARY names it.
CUDA_BUILD = build/cuda-$(CUDA_ARCHITECTURE)
CUDA_ARCHITECTURE ?= 80

cuda: $(PRODUCT)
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
	$(if $(PYTHON_AT_HAND),,$(MAKE) tools)
	$(or $(PYTHON_AT_HAND),$(BIN)/python) -m tools.cuda test $(STAGES) --wheels $(WHEELS) \
		--architecture $(CUDA_ARCHITECTURE) $(if $(REHEARSE),--rehearse)

cuda-wheels:
	$(PYTHON) -m tools.cuda wheels --wheels $(WHEELS) \
		$(if $(FOR_PYTHON),--python-version $(FOR_PYTHON)) $(if $(FOR_MACHINE),--machine $(FOR_MACHINE))

# tests/scheduling.py makes the groups, and puts the longest first.
JOBS ?= auto
PYTEST = $(BIN)/pytest --numprocesses=$(JOBS) --dist=loadgroup --no-loadscope-reorder

test: runtime lint pytest

pytest: runtime $(TOOLS)
	$(PYTEST) -m "not long" $(TESTS)

test-long: runtime $(TOOLS)
	$(PYTEST) -m long

test-quick: lint
	$(PYTEST) --quick

# These share environments, and so run one by one.
test-platforms: generator $(TOOLS)
	$(BIN)/pytest -p no:randomly $(or $(TESTS),tests/platforms)

test-all: $(if $(PYTHONS)$(TESTS),,test-long test-platforms)
	tools/other_pythons.sh $(PYTHONS)

sanitize:
	tools/sanitize.sh

format: $(TOOLS)
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	@$(BIN)/clang-format -i $(CXX_FILES)

bench: runtime $(TOOLS)
	$(BIN)/python -m benchmarks

clean:
	rm -rf build
