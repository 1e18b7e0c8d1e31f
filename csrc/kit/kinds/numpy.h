// NumPy's arrays.
#pragma once

#include "../bind/arrays.h"

namespace opsmith::bind {

extern const ArrayKind numpy_kind;

// Borrows an ndarray, or gives a read-only copy of one that a kernel would misread.
Tensor read_ndarray(PyObject* object, bool* is_copy = nullptr);

// The same, but that a result without dimensions is a scalar.
extern const ArrayKind numpy_kind_with_scalars;

// A new array with the elements of an ndarray.
Array cast_ndarray(PyObject* object, DType dtype);

}  // namespace opsmith::bind
