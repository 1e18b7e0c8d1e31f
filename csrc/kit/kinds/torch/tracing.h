// How a call meets torch's tracers.
#pragma once

#include "../../bind/python.h"

namespace opsmith::bind {

// Raises if a tracer is recording torch's operators, and so would miss what a kernel does.
void check_not_traced();

// Adds what the package's `torch` module needs to the native one.
void define_tracing(PyObject* module);

}  // namespace opsmith::bind
