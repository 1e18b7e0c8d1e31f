#include "arrays.h"

#include "tensor_object.h"

namespace opsmith::bind {
namespace {

const ArrayKind* first_holding(Table<const ArrayKind*> kinds, PyObject* object) {
  for (const ArrayKind* kind : kinds) {
    if (kind->holds(object)) return kind;
  }
  return nullptr;
}

}  // namespace

const ArrayKind* kind_of(PyObject* object) {
  // A class that is not on the heap, such as ndarray, lives for ever and keeps its bases.
  static OPSMITH_PER_THREAD const PyTypeObject* last_class = nullptr;
  static OPSMITH_PER_THREAD const ArrayKind* last_kind = nullptr;
  if (Py_IS_TYPE(object, tensor_class)) return library().kinds[0];
  if (Py_TYPE(object) == last_class) return last_kind;
  // Overloads often try numbers and None here, and asking for a package that is absent is slow.
  if (object == Py_None || PyFloat_CheckExact(object) || PyLong_CheckExact(object)) return nullptr;
  const ArrayKind* kind = first_holding(library().taken_kinds(), object);
  if (kind && !PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_HEAPTYPE))
    last_class = Py_TYPE(object), last_kind = kind;
  return kind;
}

const ArrayKind* any_kind_of(PyObject* object) { return first_holding(library().kinds, object); }

// Like a checker, this asks the class, so that a class itself does not pass for an instance.
bool looks_like_array(PyObject* object) {
  return PyObject_HasAttrString(reinterpret_cast<PyObject*>(Py_TYPE(object)), "__dlpack__");
}

}  // namespace opsmith::bind
