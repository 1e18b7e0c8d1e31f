#include "imports.h"

namespace opsmith::bind {
namespace {

constinit Imported* all_imported = nullptr;

PyObject* find_at_exit(PyObject*, PyObject*) {
  try {
    Imported::find_all();
    Py_RETURN_NONE;
  } catch (const PythonError&) {
    return nullptr;
  }
}

}  // namespace

Imported numpy_scalar_class("numpy", "generic"), numpy_timedelta_class("numpy", "timedelta64");
Imported ndarray_class("numpy", "ndarray");

Imported::Imported(const char* module, const char* name, bool is_needed)
    : module_(module),
      name_(name),
      is_needed_(is_needed),
      next_(std::exchange(all_imported, this)) {}

PyObject* Imported::look_up() {
  // PyImport_GetModuleDict would abort the process late in a shutdown.
  PyObject* modules = Py_IsInitialized() ? PyImport_GetModuleDict() : nullptr;
  PyObject* found = modules ? PyDict_GetItem(modules, module_.get()) : nullptr;
  if (!found || !PyModule_Check(found)) return nullptr;
  return object_ = Py_XNewRef(name_ ? PyDict_GetItemString(PyModule_GetDict(found), name_) : found);
}

PyObject* Imported::import() {
  Object module(PyImport_Import(module_.get()));
  return object_ = (name_ ? attribute(module.get(), name_) : std::move(module)).release();
}

void Imported::find_all() {
  for (Imported* each = all_imported; each; each = each->next_)
    each->is_needed_ ? each->get() : each->find();
}

void keep_imports() {
  static PyMethodDef hook = {"find_imports", find_at_exit, METH_NOARGS, nullptr};
  Imported::find_all();
  invoke(import_attribute("atexit", "register").get(),
         {Object(PyCFunction_New(&hook, nullptr)).get()});
}

}  // namespace opsmith::bind
