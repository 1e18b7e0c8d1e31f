#include "members.h"

#include "package.h"

namespace opsmith::bind {
namespace {

PyObject* read_property(PyObject* self, void* item) {
  return static_cast<const Exported*>(item)->entry(self, nullptr, 0, nullptr);
}

int write_property(PyObject* self, PyObject* value, void* closure) {
  const Exported& item = *static_cast<const Exported*>(closure);
  PyObject* none =
      value ? item.assign(self, &value, 1, nullptr)
            : PyErr_Format(PyExc_AttributeError, "%s cannot be deleted", item.setter->name);
  Py_XDECREF(none);
  return none ? 0 : -1;
}

Object member_for(PyTypeObject* type, const Exported& item) {
  if (item.function->role == Role::Property) {
    // CPython keeps a pointer to the definition.
    auto* property =
        new PyGetSetDef{item.name, read_property, item.setter ? write_property : nullptr, item.doc,
                        const_cast<Exported*>(&item)};
    return Object(PyDescr_NewGetSet(type, property));
  }
  PyMethodDef* definition = new_method_definition(item.name, item.entry, item.doc);
  if (item.function->role != Role::Static) return Object(PyDescr_NewMethod(type, definition));
  // The class as its `self` gives the function its qualified name, by which it is pickled.
  definition->ml_flags |= METH_STATIC;
  const Object function(PyCFunction_NewEx(definition, reinterpret_cast<PyObject*>(type),
                                          package_path(item.module).get()));
  return invoke(import_attribute("builtins", "staticmethod").get(), {function.get()});
}

}  // namespace

[[gnu::cold]] void add_member(PyObject* type, const Exported& item) {
  const Object member = member_for(reinterpret_cast<PyTypeObject*>(type), item);
  share_among_threads(member.get());
  check(PyObject_SetAttrString(type, item.name, member.get()));
}

}  // namespace opsmith::bind
