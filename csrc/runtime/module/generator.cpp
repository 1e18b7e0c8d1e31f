// Lends the state of the default generator to the Python object that stands for it.
#include "base/generator.h"

#include <opsmith/pybind11.h>

OPSMITH_PYBIND11(module) {
  auto& state = opsmith::default_generator_state;
  module.attr("_default_generator_state") = pybind11::memoryview::from_memory(state, sizeof state);
}
