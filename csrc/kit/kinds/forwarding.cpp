#include "forwarding.h"

#include <cstring>

#include "../bind/parser.h"
#include "../bind/steps.h"

namespace opsmith::bind {

Object forward_match(PyObject* callee, const Call& call, Arguments arguments, PyObject* detail) {
  const Object index(PyLong_FromSsize_t(call.signature - call.function.first));
  PyObject* self = call.signature->flags & kHasSelf ? call.self : nullptr;
  return forward_call(callee, call.function, {index.get(), detail, self}, arguments);
}

Object forward_call(PyObject* callee, const Function& function,
                    std::initializer_list<PyObject*> details, Arguments arguments) {
  const auto [values, positional, keywords] = arguments;
  const Py_ssize_t count = positional + (keywords ? tuple_size(keywords) : 0);
  const Object name(PyUnicode_FromString(function.name));
  detail::Arena arena;
  PyObject **all = arena.reserve<PyObject*>(1 + details.size() + count), **item = all;
  *item++ = name.get();
  for (PyObject* each : details) {
    if (each) *item++ = each;
  }
  const Py_ssize_t first = item - all;
  for (Py_ssize_t i = 0; i < count; ++i) *item++ = values[i];
  return Object(vectorcall(callee, all, first + positional, keywords));
}

PyObject* call_by_name(Arguments arguments, PyObject* (*run)(Call&)) {
  const auto [args, count, keywords] = arguments;
  const char* name =
      count >= 2 && PyLong_Check(args[1]) ? PyUnicode_AsUTF8AndSize(args[0], nullptr) : nullptr;
  const std::size_t index = name ? PyLong_AsSize_t(args[1]) : 0;
  if (PyErr_Occurred()) return nullptr;
  for (const Exported& item : library().exports) {
    const Function& function = *item.function;
    if (name && !function.is_of_tensor && function.role != Role::Constructor &&
        index < function.count && std::strcmp(function.name, name) == 0) {
      const Function overload{function.name, function.role, function.first + index, 1};
      return call_overload({args + 2, count - 2, keywords}, overload, run);
    }
  }
  return PyErr_Format(PyExc_ValueError, "there is no such overload");
}

void add_fastcall(PyObject* module, const char* name, Entry entry) {
  const Object function(PyCFunction_New(new_method_definition(name, entry), module));
  check(PyModule_AddObjectRef(module, name, function.get()));
}

void define_run(PyObject* module) { add_by_name<run_any>(module, "_run"); }

}  // namespace opsmith::bind
