// Makes the Python class of each declared class, and constructs its objects.
#include "calls.h"
// It needs Python.h first.
#include <structmember.h>

#include "../bind/members.h"
#include "../bind/package.h"
#include "pickling.h"

namespace opsmith::bind {
namespace {

PyObject* call_constructor(const Class& declared, PyObject* self, Arguments arguments) {
  if (!declared.constructor)
    return PyErr_Format(PyExc_TypeError,
                        "%s has no constructor: only the library's functions make one",
                        declared.name);
  return call_member(self, arguments.values, arguments.positional, arguments.keywords,
                     *declared.constructor);
}

[[gnu::cold]] Object create_class(const Class& declared) {
  static PyMemberDef members[] = {
      {"__weaklistoffset__", T_PYSSIZET, offsetof(Instance, weak_references), READONLY, nullptr},
      {},
  };
  PyType_Slot slots[] = {
      {Py_tp_doc, const_cast<char*>(declared.doc)},
      {Py_tp_new, reinterpret_cast<void*>(new_instance)},
      {Py_tp_init, reinterpret_cast<void*>(declared.initialise)},
      {Py_tp_dealloc, reinterpret_cast<void*>(free_instance)},
      {Py_tp_members, members},
      {Py_tp_methods, pickling_methods},
      {declared.keeps_arrays ? Py_tp_traverse : 0, reinterpret_cast<void*>(traverse_instance)},
      {},
  };
  const std::string name = detail::join(
      {package_name(), *declared.module ? "." : "", declared.module, ".", declared.name});
  const unsigned long flags =
      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | (declared.keeps_arrays ? Py_TPFLAGS_HAVE_GC : 0);
  PyType_Spec spec{name.c_str(), sizeof(Instance), 0, static_cast<unsigned>(flags), slots};
  Object type(PyType_FromSpec(&spec));
#ifndef Py_LIMITED_API
  reinterpret_cast<PyTypeObject*>(type.get())->tp_vectorcall = declared.construct;
#endif
  return type;
}

[[gnu::cold]] void define_member(Class& owner, const Exported& item) {
  const std::string_view name = item.name;
  plan_member(*item.function);
  if (item.setter) plan_member(*item.setter);
  if (name == "__getstate__") return void(owner.get_state = &item);
  if (name == "__setstate__") return void(owner.set_state = &item);
  if (name == "__init__") return;
  add_member(owner.type, item);
  // NumPy then leaves `np.float32(2) * v` to the class, and makes no array of objects.
  if (item.function->role == Role::Operator)
    check(PyObject_SetAttrString(owner.type, "__array_ufunc__", Py_None));
  // As for a class in Python. A declared `__hash__` may come before or after.
  if (name == "__eq__" && PyType_GetSlot(reinterpret_cast<PyTypeObject*>(owner.type), Py_tp_hash) ==
                              PyType_GetSlot(&PyBaseObject_Type, Py_tp_hash))
    check(PyObject_SetAttrString(owner.type, "__hash__", Py_None));
}

}  // namespace

int initialise(const Class& declared, PyObject* self, PyObject* args, PyObject* keywords) {
  try {
    const Py_ssize_t count = tuple_size(args), named = keywords ? PyDict_Size(keywords) : 0;
    detail::Arena arena;
    PyObject** values = arena.reserve<PyObject*>(count + named);
    for (Py_ssize_t i = 0; i < count; ++i) values[i] = tuple_item(args, i);
    Object names, copy;
    if (named) {
      // Converting an argument may run code that empties the caller's dict.
      copy = Object(PyDict_Copy(keywords));
      OPSMITH_CHECK(PyDict_Size(copy.get()) == named, "the keywords have changed");
      check(PyArg_ValidateKeywordArguments(copy.get()) - 1);
      Py_ssize_t position = 0;
      names = make_tuple(named, [&](std::size_t i) {
        PyObject* name;
        PyDict_Next(copy.get(), &position, &name, values + count + i);
        return Object::borrow(name);
      });
    }
    Object(call_constructor(declared, self, {values, count, names.get()}));
    return 0;
  } catch (...) {
    raise_current_exception(declared.name);
    return -1;
  }
}

// The limited API cannot have a class's calls come here.
PyObject* construct([[maybe_unused]] const Class& declared, [[maybe_unused]] PyObject* const* args,
                    [[maybe_unused]] std::size_t count, [[maybe_unused]] PyObject* keywords) {
#ifdef Py_LIMITED_API
  return nullptr;
#else
  auto* type = reinterpret_cast<PyTypeObject*>(declared.type);
  if (type->tp_init != declared.initialise || type->tp_new != new_instance) {
    // Someone has assigned to `__init__` or `__new__`.
    type->tp_vectorcall = nullptr;
    return vectorcall(declared.type, args, count, keywords);
  }
  PyObject* self = new_instance(type);
  PyObject* none =
      self ? call_constructor(declared, self, {args, PyVectorcall_NARGS(count), keywords})
           : nullptr;
  Py_XDECREF(none ? none : self);
  return none ? self : nullptr;
#endif
}

[[gnu::cold]] void define_classes(PyObject* module) {
  const Object exports = attribute(module, "_exports");
  for (Class* declared : library().classes) {
    declared->type = create_class(*declared).release();
    check(PyDict_SetItemString(PyDict_GetItemString(exports.get(), declared->module),
                               declared->name, declared->type));
  }
  for (const Exported& item : library().exports) {
    if (item.owner) define_member(*item.owner, item);
  }
}

}  // namespace opsmith::bind
