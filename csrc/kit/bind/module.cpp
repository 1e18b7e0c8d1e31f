#include "module.h"

#include "../core/parallel.h"
#include "../core/processors.h"
#include "arrays.h"
#include "imports.h"

namespace opsmith::bind {
namespace {

const HandWritten* hand_written = nullptr;

// The dictionary of names for one of the package's modules.
PyObject* names_of(PyObject* exports, const char* submodule) {
  if (PyObject* known = PyDict_GetItemString(exports, submodule)) return known;
  const Object names(PyDict_New());
  check(PyDict_SetItemString(exports, submodule, names.get()));
  return names.get();
}

PyObject* result_class(const Binding& binding, PyObject* names) {
  if (PyObject* known = PyDict_GetItemString(names, binding.result_name)) return Py_NewRef(known);
  const Object named_tuple = import_attribute("collections", "namedtuple");
  const Object arguments(Py_BuildValue("ss", binding.result_name, binding.result_fields));
  const Object keywords(Py_BuildValue("{ss}", "module", package_name()));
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
  share_among_threads(function.get());
  check(PyDict_SetItemString(names_of(exports, item.module), item.name, function.get()));
}

Object sources() {
  std::size_t count = 0;
  while (built_from && built_from[count].path) ++count;
  return make_tuple(count, [](std::size_t i) {
    const auto& [path, time, checksum] = built_from[i];
    return Object(Py_BuildValue("NLk", PyUnicode_DecodeFSDefault(path), time, checksum));
  });
}

// A pool's threads watch for work after each loop, and so would fight those of another pool.
// CPython never unloads an extension, so the first library's pool serves to the end.
void share_threads() {
  static constexpr const char* kKey = "opsmith.pool.1";
  detail::library_name = library().name;
  PyObject* shared = PyInterpreterState_GetDict(PyInterpreterState_Get());
  const Object own(PyCapsule_New(reinterpret_cast<void*>(detail::run_on_pool), kKey, nullptr));
  const Object first(PyObject_CallMethod(shared, "setdefault", "sO", kKey, own.get()));
  void* pool = PyCapsule_GetPointer(first.get(), kKey);
  detail::shared_pool = pool ? reinterpret_cast<detail::Runner*>(pool) : throw PythonError();
}

void define_module(PyObject* module) {
  share_threads();
  const Object exports(PyDict_New());
  PyObject* root_names = names_of(exports.get(), "");
  check(PyModule_AddObjectRef(module, "_exports", exports.get()));
  check(PyModule_AddObjectRef(module, "_modules", modules_in_use()));
  check(PyModule_AddObjectRef(module, "_sources", sources().get()));
  check(PyModule_AddStringConstant(module, "_digest", library().digest));
  if (library().has_classes) package_module("_types");
  keep_imports();
  for (const Exported& item : library().exports) {
    prepare(*item.function, root_names);
    if (item.setter) prepare(*item.setter, root_names);
    if (item.function->role == Role::Function) add_function(item, module, exports.get());
  }
  for (const Class* declared : library().classes) names_of(exports.get(), declared->module);
  for (const ArrayKind* kind : library().taken_kinds()) {
    if (kind->define) kind->define(module);
  }
  if (library().define_classes) library().define_classes(module);
  if (library().define_structs) library().define_structs(module);
  for (const HandWritten* each = hand_written; each; each = each->next) each->define(module);
}

[[noreturn]] void refuse_import(const char* reason) {
  PyErr_Format(PyExc_ImportError, "%s is imported already, and cannot also be %s", package_name(),
               reason);
  throw PythonError();
}

// The library's state is the process's. A module that is made after `sys.modules` has lost the
// first therefore gets the first one's contents.
[[gnu::cold]] int execute_module(PyObject* module) {
  static PyObject* contents = nullptr;
  static std::int64_t interpreter;
  try {
    Object package = attribute(module, "__package__");
    const std::int64_t current = check(PyInterpreterState_GetID(PyInterpreterState_Get()));
    if (!contents) {
      name_package(std::move(package));
      define_module(module);
      interpreter = current;
      contents = Object(PyDict_Copy(PyModule_GetDict(module))).release();
      return 0;
    }
    if (current != interpreter) refuse_import("in another interpreter");
    if (check(PyObject_RichCompareBool(package.get(), package_path("").get(), Py_NE)))
      refuse_import("under another name");
    return PyDict_Merge(PyModule_GetDict(module), contents, /*override=*/0);
  } catch (...) {
    raise_current_exception(nullptr);
    return -1;
  }
}

}  // namespace

constinit const Source* built_from = nullptr;

HandWritten::HandWritten(void (*function)(PyObject*))
    : define(function), next(std::exchange(hand_written, this)) {}

PyObject* module_definition() {
  static PyModuleDef_Slot slots[3] = {{Py_mod_exec, reinterpret_cast<void*>(execute_module)}};
  static PyModuleDef definition{PyModuleDef_HEAD_INIT, "_C", nullptr, 0, {}, slots, {}, {}, {}};
#ifdef Py_GIL_DISABLED
  // An own Tensor's object has no lock, and nothing is known of hand-written code.
  if (!library().kinds[0]->is_own && !hand_written) slots[1] = {Py_mod_gil, Py_MOD_GIL_NOT_USED};
#endif
  return PyModuleDef_Init(&definition);
}

}  // namespace opsmith::bind
