#pragma once

#include "../../bind/python.h"

namespace opsmith::bind {

// What `tensor.is_neg()` says.
bool is_lazy_negation(PyObject* tensor);

// Whether torch's own operators would simply work on its memory. False also if that is not known.
bool is_plain_tensor(PyObject* tensor);

}  // namespace opsmith::bind
