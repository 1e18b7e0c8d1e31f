#include "package.h"

#include "module.h"

namespace opsmith::bind {

Object package_path(const char* module) {
  return Object(PyUnicode_FromFormat("%s%s%s", library().name, *module ? "." : "", module));
}

PyObject* modules_in_use() {
  static PyObject* modules = nullptr;
  return modules ? modules : modules = Object(PyDict_New()).release();
}

Object package_module(const char* module) {
  const Object name = package_path(module);
  if (PyObject* known = PyDict_GetItem(modules_in_use(), name.get())) return Object::borrow(known);
  Object imported(PyImport_Import(name.get()));
  check(PyDict_SetItem(modules_in_use(), name.get(), imported.get()));
  return imported;
}

Object package_attribute(const char* module, const char* name) {
  return attribute(package_module(module).get(), name);
}

PyTypeObject* PackageClass::find() {
  Object found = package_attribute("_types", name_);
  OPSMITH_CHECK(PyType_Check(found.get()), name_, " is not a class");
  return type_ = reinterpret_cast<PyTypeObject*>(found.release());
}

}  // namespace opsmith::bind
