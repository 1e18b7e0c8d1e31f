// Which calls leave the fast path: for torch's dispatcher, or for its autograd.
#pragma once

#include "../../bind/call.h"

namespace opsmith::bind {

// The kind's `divert` and `rescue`.
PyObject* divert_to_torch(Call& call, Arguments arguments);
PyObject* rescue_for_torch(const Function& function, Arguments arguments);

// Raises if a tracer is recording torch's operators, and so would miss what a kernel does.
void check_not_traced();

// Adds what the package's `_calls.torch` needs to the native module.
void define_tracing(PyObject* module);

}  // namespace opsmith::bind
