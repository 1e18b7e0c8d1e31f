#!/usr/bin/env bash
# Runs the tests of native code under GCC's sanitizers. Arguments go to pytest in place of the usual.
# It works in a copy of the tree, with an environment of its own, so the ordinary build stays as it is.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/copy_tree.sh build/sanitize
cd build/sanitize
make tools
export PATH="$PWD/.venv/bin:$PATH"

cmake -S tests/core -B build/races -G Ninja -DCMAKE_CXX_FLAGS="-g -fsanitize=thread"
cmake --build build/races
# ThreadSanitizer cannot place its memory under wide randomisation of addresses.
TSAN_OPTIONS=halt_on_error=1 setarch --addr-no-randomize build/races/races

# With the instrumentation, GCC warns falsely about std::optional.
export CXXFLAGS="-g1 -fsanitize=address,undefined -fno-sanitize-recover=all -Wno-maybe-uninitialized"
SKBUILD_CMAKE_ARGS=-DCMAKE_CXX_FLAGS_RELEASE=-O1 make runtime

# Python leaks at exit by design, and tests ask for more memory than there is.
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1
export PYTHONMALLOC=malloc
[ $# -gt 0 ] || set -- tests/{autograd,bind,core,device,examples,released,runtime,layouts,declared,frameworks} tests/verify/test_libraries.py
# Python itself is not instrumented, so the runtimes must be loaded before it.
LD_PRELOAD="$(c++ -print-file-name=libasan.so) $(c++ -print-file-name=libstdc++.so)" pytest --capture=sys "$@"
