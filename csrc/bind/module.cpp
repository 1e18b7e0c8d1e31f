#include "module.h"

#include <string>

#include "diversions.h"
#include "imports.h"
#include "parser.h"
#include "python.h"
#include "tensor_type.h"

namespace opsmith::bind {
namespace {

const Extension* extensions = nullptr;

Object dotted(const char* submodule) {
  return Object(PyUnicode_FromFormat("%s%s%s", library().name, *submodule ? "." : "", submodule));
}

// The package's modules that native code has used, by name. It goes on using these, even if
// `sys.modules` loses them, and so `_ops` puts them back when the package is imported again.
PyObject* modules_in_use = nullptr;

Object package_module(const char* submodule) {
  const Object name = dotted(submodule);
  if (PyObject* known = PyDict_GetItem(modules_in_use, name.get())) return Object::borrow(known);
  Object module(PyImport_Import(name.get()));
  check(PyDict_SetItem(modules_in_use, name.get(), module.get()));
  return module;
}

void find_classes() {
  const Object types = package_module("_types");
  const auto type = [&](const char* name) {
    Object found = attribute(types.get(), name);
    OPSMITH_CHECK(PyType_Check(found.get()), name, " is not a class");
    return reinterpret_cast<PyTypeObject*>(found.release());
  };
  const auto members = [&](const char* name) {
    return Object(PySequence_Tuple(attribute(types.get(), name).get())).release();
  };
  classes() = {
      .size = type("Size"),
      .device = type("device"),
      .generator = type("Generator"),
      .dtypes = members("dtype"),
      .layouts = members("layout"),
      .memory_formats = members("memory_format"),
      .device_to_native = attribute(types.get(), "_device_to_native").release(),
      .device_from_native = attribute(types.get(), "_device_from_native").release(),
      .unsupported = reinterpret_cast<PyObject*>(type("_UnsupportedError")),
      .no_derivative = reinterpret_cast<PyObject*>(type("_NoDerivativeError")),
  };
}

// The dictionary of names for one of the package's modules.
PyObject* names_of(PyObject* exports, const char* submodule) {
  const Object key(PyUnicode_FromString(submodule));
  PyObject* names = PyDict_SetDefault(exports, key.get(), Object(PyDict_New()).get());
  return names ? names : throw PythonError();
}

PyObject* result_class(const Operator& op, PyObject* names) {
  if (PyObject* known = PyDict_GetItemString(names, op.result_name)) return Py_NewRef(known);
  const Object named_tuple = import_attribute("collections", "namedtuple");
  const Object arguments(Py_BuildValue("ss", op.result_name, op.result_fields));
  const Object keywords(Py_BuildValue("{ss}", "module", library().name));
  Object type(PyObject_Call(named_tuple.get(), arguments.get(), keywords.get()));
  check(PyDict_SetItemString(names, op.result_name, type.get()));
  return type.release();
}

void prepare(const Function& function, PyObject* root_names) {
  for (Signature& signature : function.signatures()) {
    plan_shortcut(signature);
    for (Parameter& parameter : signature.parameters()) {
      parameter.key = Object(PyUnicode_InternFromString(parameter.name)).release();
    }
    if (signature.op->result_name)
      signature.op->result_class = result_class(*signature.op, root_names);
  }
}

PyObject* read_property(PyObject* self, void* item) {
  return dispatch(self, nullptr, 0, nullptr, *static_cast<const Exported*>(item)->function);
}

int write_property(PyObject* self, PyObject* value, void* item) {
  const Function& setter = *static_cast<const Exported*>(item)->setter;
  PyObject* none = value ? dispatch(self, &value, 1, nullptr, setter)
                         : PyErr_Format(PyExc_AttributeError, "%s cannot be deleted", setter.name);
  Py_XDECREF(none);
  return none ? 0 : -1;
}

// CPython keeps pointers to the definitions, so they last as long as the process.
void add(const Exported& item, PyObject* module, PyObject* exports) {
  const Role role = item.function->role;
  Object member;
  if (role == Role::Property) {
    auto* property =
        new PyGetSetDef{item.name, read_property, item.setter ? write_property : nullptr, item.doc,
                        const_cast<Exported*>(&item)};
    member = Object(PyDescr_NewGetSet(tensor_class(), property));
  } else {
    auto* method = new PyMethodDef{
        item.name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(item.entry)),
        METH_FASTCALL | METH_KEYWORDS, item.doc};
    member =
        Object(role == Role::Function ? PyCFunction_NewEx(method, module, dotted(item.module).get())
                                      : PyDescr_NewMethod(tensor_class(), method));
  }
  // For a class's signature, `inspect` binds `__init__` to the class, which a bare one refuses.
  if (role == Role::Constructor) member = Object(PyInstanceMethod_New(member.get()));
  // Setting a special method on the class also fills the slot that Python's operators use.
  check(role == Role::Function
            ? PyDict_SetItemString(names_of(exports, item.module), item.name, member.get())
            : PyObject_SetAttrString(reinterpret_cast<PyObject*>(tensor_class()), item.name,
                                     member.get()));
}

}  // namespace

Object package_attribute(const char* module, const char* name) {
  return attribute(package_module(module).get(), name);
}

Extension::Extension(void (*function)(PyObject*))
    : define(function), next(std::exchange(extensions, this)) {}

PyObject* create_module() {
  try {
    // A size of -1 says that the module's state is global: it is initialised once per process.
    static PyModuleDef definition{PyModuleDef_HEAD_INIT, "_C", nullptr, -1, {}, {}, {}, {}, {}};
    static const std::string class_name = detail::join({library().name, ".Tensor"});
    Object module(PyModule_Create(&definition));
    const Object exports(PyDict_New());
    PyObject* root_names = names_of(exports.get(), "");
    modules_in_use = Object(PyDict_New()).release();
    check(PyModule_AddObjectRef(module.get(), "_modules", modules_in_use));
    find_classes();
    keep_imports();
    create_tensor_class(class_name.c_str());
    if (library().has(Arrays::Own)) {
      check(
          PyDict_SetItemString(root_names, "Tensor", reinterpret_cast<PyObject*>(tensor_class())));
    }
    for (const Exported& item : library().exports) {
      prepare(*item.function, root_names);
      if (item.setter) prepare(*item.setter, root_names);
      add(item, module.get(), exports.get());
    }
    check(PyModule_AddObjectRef(module.get(), "_exports", exports.get()));
    check(PyModule_AddStringConstant(module.get(), "_digest", library().digest));
    define_diversions(module.get());
    for (const Extension* each = extensions; each; each = each->next) each->define(module.get());
    return module.release();
  } catch (...) {
    raise_current_exception(nullptr);
    return nullptr;
  }
}

}  // namespace opsmith::bind
