#pragma once

#include "../../bind/python.h"

namespace opsmith::bind {

// What `tensor.is_neg()` says.
bool is_lazy_negation(PyObject* tensor);

// Whether torch's own operators would simply work on its memory.
bool is_plain_tensor(PyObject* tensor);

}  // namespace opsmith::bind
