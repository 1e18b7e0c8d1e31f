// A declared struct. Its Python class holds the fields, which each call copies.
#include "../bind/parser.h"
#include "../bind/steps.h"
#include "definitions.h"

namespace opsmith::bind {
namespace {

PyObject* class_of_struct(const Type& type) {
  return found_for(*type.definition, [](Object found) { return found; });
}

// `_check_field(struct, field, value)` takes two positions. It gives the value as the field holds
// it.
PyObject* check_field(PyObject*, PyObject* const* args, std::ptrdiff_t count, PyObject*) {
  if (count != 3) return PyErr_Format(PyExc_TypeError, "there must be three arguments");
  const std::size_t index = PyLong_AsSize_t(args[0]);
  const std::size_t field = PyErr_Occurred() ? 0 : PyLong_AsSize_t(args[1]);
  if (PyErr_Occurred()) return nullptr;
  if (index >= declared_structs.size() || field >= declared_structs[index]->fields.size())
    return PyErr_Format(PyExc_IndexError, "there is no such field");
  static constexpr detail::Operator kOneArgument{"", 1, 0};
  Parameter parameter = declared_structs[index]->fields[field];
  parameter.slot = 0;
  Binding binding{&kOneArgument};
  Signature signature{&binding, &parameter, 1, 1};
  const Function function{declared_structs[index]->name, Role::Function, &signature, 1};
  return call_overload({args + 2, 1, nullptr}, function, [](Call& call) {
    return to_python(call, call.signature->first->type->innermost(), call.slots[0]);
  });
}

}  // namespace

Match convert_struct(Parse& parse, const Type& type, PyObject* object, Value& value) {
  if (!PyObject_TypeCheck(object, reinterpret_cast<PyTypeObject*>(class_of_struct(type))))
    return Match::No;
  const std::span<const Parameter> fields = type.definition->fields;
  Value* values = parse.arena.reserve<Value>(fields.size());
  value = Value::Declared{object, values};
  for (const Parameter& field : fields) {
    PyObject* item = parse.arena.keep(Object(PyObject_GetAttr(object, field.key)))->get();
    // Only a subclass, or `object.__setattr__`, can have put a wrong value there.
    OPSMITH_CHECK(field.type->convert(parse, *field.type, item, *values++) == Match::Yes,
                  type.definition->name, ".", field.name, " must be ", field.expected);
  }
  return Match::Yes;
}

PyObject* struct_to_python(Call& call, const Type& type, const Value& value) {
  if (value.declared.owner) return Py_NewRef(static_cast<PyObject*>(value.declared.owner));
  const Object keywords(PyDict_New());
  const Value* next = static_cast<const Value*>(value.declared.data);
  for (const Parameter& field : type.definition->fields) {
    const Object item(to_python(call, field.type->innermost(), *next++));
    check(PyDict_SetItem(keywords.get(), field.key, item.get()));
  }
  return Object(PyObject_Call(class_of_struct(type), Object(PyTuple_New(0)).get(), keywords.get()))
      .release();
}

[[gnu::cold]] void define_structs(PyObject* module) {
  for (const Definition* definition : declared_structs) {
    for (Parameter& field : definition->fields)
      field.key = Object(PyUnicode_InternFromString(field.name)).release();
  }
  const Object function(
      PyCFunction_New(new_method_definition("_check_field", check_field), module));
  check(PyModule_AddObjectRef(module, "_check_field", function.get()));
}

}  // namespace opsmith::bind
