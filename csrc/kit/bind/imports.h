// What the binding uses of other packages.
#pragma once

#include "python.h"

namespace opsmith::bind {

// A module, or a name in one. It is kept once it has been found.
//
// Python empties `sys.modules` before it runs the last finalizers, which may still call a library.
// So every instance stands at namespace scope, where `keep_imports` can reach it in time.
class Imported {
 public:
  // With `is_needed`, the module is imported when the library is.
  Imported(const char* module, const char* name = nullptr, bool is_needed = false);
  Imported(const Imported&) = delete;

  // Null while the module is not imported.
  PyObject* find() {
    PyObject* known = object_.peek();
    return known ? known : look_up();
  }
  // Imports the module if need be.
  PyObject* get() {
    PyObject* known = object_.peek();
    return known ? known : import();
  }

  bool has_instance(PyObject* object) {
    auto* type = reinterpret_cast<PyTypeObject*>(find());
    return type && (Py_IS_TYPE(object, type) || (PyType_Check(reinterpret_cast<PyObject*>(type)) &&
                                                 PyType_IsSubtype(Py_TYPE(object), type)));
  }

  static void find_all();

 private:
  PyObject* look_up();
  PyObject* import();

  Name module_;
  const char* name_;
  bool is_needed_;
  Kept<> object_;
  Imported* next_;
};

// Finds all that is imported now, and does so again when Python is about to shut down.
void keep_imports();

extern Imported ndarray_class, numpy_scalar_class, numpy_timedelta_class;

}  // namespace opsmith::bind
