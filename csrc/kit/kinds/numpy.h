// NumPy's arrays.
#pragma once

#include "../bind/arrays.h"

namespace opsmith::bind {

extern const ArrayKind numpy_kind;

// Borrows an ndarray, or gives a read-only copy of one that a kernel would misread.
Tensor read_ndarray(PyObject* object, bool* is_copy = nullptr);

}  // namespace opsmith::bind
