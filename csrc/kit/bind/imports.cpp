#include "imports.h"

namespace opsmith::bind {
namespace {

constinit Imported* all_imported = nullptr;

PyObject* find_at_exit(PyObject*, PyObject*) {
  try {
    Imported::find_all();
    return Py_NewRef(Py_None);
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
  Object found = modules ? dict_item(modules, module_.get()) : Object();
  if (!found || !PyModule_Check(found.get())) return nullptr;
  if (name_)
    found = dict_item(PyModule_GetDict(found.get()), Object(PyUnicode_FromString(name_)).get());
  return found ? object_.keep(found.release()) : nullptr;
}

PyObject* Imported::import() {
  Object module(PyImport_Import(module_.get()));
  return object_.keep((name_ ? attribute(module.get(), name_) : std::move(module)).release());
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
