#include "module.h"

#include "arrays.h"
#include "imports.h"

namespace opsmith::bind {
namespace {

const HandWritten* hand_written = nullptr;

// The dictionary of names for one of the package's modules.
PyObject* names_of(PyObject* exports, const char* submodule) {
  const Object key(PyUnicode_FromString(submodule));
  PyObject* names = PyDict_SetDefault(exports, key.get(), Object(PyDict_New()).get());
  return names ? names : throw PythonError();
}

PyObject* result_class(const Binding& binding, PyObject* names) {
  if (PyObject* known = PyDict_GetItemString(names, binding.result_name)) return Py_NewRef(known);
  const Object named_tuple = import_attribute("collections", "namedtuple");
  const Object arguments(Py_BuildValue("ss", binding.result_name, binding.result_fields));
  const Object keywords(Py_BuildValue("{ss}", "module", library().name));
  Object type(PyObject_Call(named_tuple.get(), arguments.get(), keywords.get()));
  check(PyDict_SetItemString(names, binding.result_name, type.get()));
  return type.release();
}

void prepare(const Function& function, PyObject* root_names) {
  for (Signature& signature : function.signatures()) {
    for (Parameter& parameter : signature.parameters()) {
      parameter.key = Object(PyUnicode_InternFromString(parameter.name)).release();
    }
    Binding& binding = *signature.binding;
    if (binding.result_name) binding.result_class = result_class(binding, root_names);
  }
}

void add_function(const Exported& item, PyObject* module, PyObject* exports) {
  const Object function(PyCFunction_NewEx(new_method_definition(item.name, item.entry, item.doc),
                                          module, package_path(item.module).get()));
  check(PyDict_SetItemString(names_of(exports, item.module), item.name, function.get()));
}

}  // namespace

HandWritten::HandWritten(void (*function)(PyObject*))
    : define(function), next(std::exchange(hand_written, this)) {}

[[gnu::cold]] PyObject* create_module() {
  try {
    // A size of -1 says that the module's state is global: it is initialised once per process.
    static PyModuleDef definition{PyModuleDef_HEAD_INIT, "_C", nullptr, -1, {}, {}, {}, {}, {}};
    Object module(PyModule_Create(&definition));
    const Object exports(PyDict_New());
    PyObject* root_names = names_of(exports.get(), "");
    check(PyModule_AddObjectRef(module.get(), "_exports", exports.get()));
    check(PyModule_AddObjectRef(module.get(), "_modules", modules_in_use()));
    check(PyModule_AddStringConstant(module.get(), "_digest", library().digest));
    if (library().has_classes) package_module("_types");
    keep_imports();
    for (const Exported& item : library().exports) {
      prepare(*item.function, root_names);
      if (item.setter) prepare(*item.setter, root_names);
      if (item.function->role == Role::Function) add_function(item, module.get(), exports.get());
    }
    for (const ArrayKind* kind : library().taken_kinds()) {
      if (kind->define) kind->define(module.get());
    }
    for (const HandWritten* each = hand_written; each; each = each->next)
      each->define(module.get());
    return module.release();
  } catch (...) {
    raise_current_exception(nullptr);
    return nullptr;
  }
}

}  // namespace opsmith::bind
