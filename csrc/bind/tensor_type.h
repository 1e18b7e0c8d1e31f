// The Python class of a library's own tensors.
#pragma once

#include "../core/tensor.h"
#include "python.h"

namespace opsmith::bind {

// The dict and the weak list are here, and not left to subclasses, so that all have one layout.
struct TensorObject {
  PyObject header;
  Tensor tensor;
  PyObject* dict;
  PyObject* weak_references;
  PyObject* history;  // Null, or what the library's recorder knows of the tensor.
};

inline PyTypeObject*& tensor_class() {
  static PyTypeObject* type = nullptr;
  return type;
}

// `object` must be an instance of the class.
inline Tensor& tensor_of(PyObject* object) {
  return reinterpret_cast<TensorObject*>(object)->tensor;
}

// Gives the object other contents, which have no history.
inline void replace_tensor(PyObject* object, const Tensor& tensor) {
  PyObject* history = std::exchange(reinterpret_cast<TensorObject*>(object)->history, nullptr);
  tensor_of(object) = tensor;
  Py_XDECREF(history);
}

// Makes the class, without its declared members. A library that only borrows arrays has one too,
// which it does not export, to lend memory to NumPy.
void create_tensor_class(const char* qualified_name);

// By value: allocating may run a finalizer, which may swap the caller's tensor away.
Object wrap_tensor(Tensor tensor, PyTypeObject* type = tensor_class());

}  // namespace opsmith::bind
