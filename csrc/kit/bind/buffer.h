// Tensors from Python's buffer protocol.
#pragma once

#include "../core/tensor.h"
#include "python.h"

namespace opsmith::bind {

// A tensor over the object's memory. The export lasts for as long as the tensor's storage.
Tensor borrow_buffer(PyObject* object);

// A read-only copy, whatever the buffer's byte order, alignment and strides. It sets `is_copy`.
Tensor copy_buffer(PyObject* object, bool* is_copy);

}  // namespace opsmith::bind
