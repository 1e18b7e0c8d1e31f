// The objects of a library's own Tensor class. `kinds/own.cpp` makes the class.
#pragma once

#include "python.h"
#include "tables.h"

namespace opsmith::bind {

// The dict and the weak list are here, and not left to subclasses, so that all have one layout.
struct TensorObject {
  PyObject header;
  Tensor tensor;
  PyObject* dict;
  PyObject* weak_references;
  PyObject* history;  // Null, or what the extension knows of the tensor's gradient.
};

// Null in a library without one.
inline PyTypeObject* tensor_class = nullptr;

inline bool is_own_tensor(PyObject* object) {
  return tensor_class && PyObject_TypeCheck(object, tensor_class);
}

// In these, `object` must be an instance of the class.

inline Tensor& tensor_of(PyObject* object) {
  return reinterpret_cast<TensorObject*>(object)->tensor;
}

inline void hold_own(PyObject* object, Value& value) {
  value.tag = Value::Tag::Array;
  value.array = {object, &tensor_of(object)};
}

// Gives the object other contents, which have no history.
inline void replace_tensor(PyObject* object, const Tensor& tensor) {
  PyObject* history = std::exchange(reinterpret_cast<TensorObject*>(object)->history, nullptr);
  tensor_of(object) = tensor;
  Py_XDECREF(history);
}

}  // namespace opsmith::bind
