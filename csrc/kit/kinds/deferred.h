// What the kinds share whose package runs the kernel later, and whose arrays cannot change.
#pragma once

#include "forwarding.h"

namespace opsmith::bind {

// Such a kind is also that of a call without arrays, if it is the library's first.
bool has_arrays(Call& call);

// A call that makes no array, or whose kernel is in Python, from the shapes and the dtypes alone.
PyObject* answer_at_once(Call& call);

inline bool is_deferred(const Binding& binding) {
  return binding.flags & kMakesArrays && !binding.python_module;
}

// Adds `_describe`. It checks a call, and gives for each result None or its shape, the name of its
// dtype, and the number that it starts with or None.
void define_describe(PyObject* module);

[[noreturn]] Object refuse_made_tensor(Tensor&&, PyObject*, const Tensor*);

}  // namespace opsmith::bind
