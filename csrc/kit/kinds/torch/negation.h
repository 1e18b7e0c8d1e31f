#pragma once

#include "../../bind/python.h"

namespace opsmith::bind {

// What `tensor.is_neg()` says.
bool is_lazy_negation(PyObject* tensor);

}  // namespace opsmith::bind
