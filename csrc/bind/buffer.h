// Tensors to and from Python's buffer protocol.
#pragma once

#include "../core/tensor.h"
#include "python.h"

namespace opsmith::bind {

// A tensor over the object's memory. The export lasts for as long as the tensor's storage.
Tensor borrow_buffer(PyObject* object);

// A read-only copy, whatever the buffer's byte order, alignment and strides. It sets `is_copy`.
Tensor copy_buffer(PyObject* object, bool* is_copy);

// The two halves of the protocol, for an object that holds `tensor`.
void export_buffer(PyObject* owner, const Tensor& tensor, Py_buffer* view, int flags);
void release_buffer(PyObject* owner, Py_buffer* view);

// Raises unless the address suits the dtype.
void check_aligned(const Tensor& tensor);

}  // namespace opsmith::bind
