#include "package.h"

namespace opsmith::bind {
namespace {

// Both are set before any call.
PyObject *own_name = nullptr, *own_modules = nullptr;

}  // namespace

void name_package(Object name) {
  own_modules = Object(PyDict_New()).release();
  own_name = name.release();
}

Object package_path(const char* module) {
  return Object(PyUnicode_FromFormat("%U%s%s", own_name, *module ? "." : "", module));
}

const char* package_name() {
  const char* text = PyUnicode_AsUTF8AndSize(own_name, nullptr);
  return text ? text : throw PythonError();
}

PyObject* modules_in_use() { return own_modules; }

PyObject* package_function(Kept<>& kept, const char* module, const char* name) {
  return kept.get([=] { return package_attribute(module, name).release(); });
}

Object package_module(const char* module) {
  const Object name = package_path(module);
  if (Object known = dict_item(modules_in_use(), name.get())) return known;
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
  return reinterpret_cast<PyTypeObject*>(found.release());
}

}  // namespace opsmith::bind
