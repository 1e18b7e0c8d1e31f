// The library's Python package, as native code sees it.
#pragma once

#include "python.h"

namespace opsmith::bind {

// The package's name is that under which it was imported, since it may have been moved into
// another.
void name_package(Object name);

// The full name of one of the package's modules, or its own for "".
Object package_path(const char* module);
const char* package_name();

// A dict of the modules that native code has used, by name. It goes on using these, even if
// `sys.modules` loses them, and so `_ops` puts them back when the package is imported again.
PyObject* modules_in_use();

// A function of the package, which is found on first use and kept.
PyObject* package_function(Kept<>& kept, const char* module, const char* name);

Object package_module(const char* module);
Object package_attribute(const char* module, const char* name);

// A class of the `_types` module, which is found on first use and kept.
class PackageClass {
 public:
  constexpr PackageClass(const char* name) : name_(name) {}
  PyTypeObject* get() {
    return type_.get([this] { return find(); });
  }
  PyObject* object() { return reinterpret_cast<PyObject*>(get()); }
  bool has_instance(PyObject* object) { return PyObject_TypeCheck(object, get()); }

 private:
  PyTypeObject* find();

  const char* name_;
  Kept<PyTypeObject> type_;
};

}  // namespace opsmith::bind
