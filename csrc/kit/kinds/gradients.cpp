#include "gradients.h"

#include <cstring>

#include "../bind/parser.h"
#include "../bind/steps.h"

namespace opsmith::bind {
namespace {

PackageClass no_derivative_error("_NoDerivativeError");

PyObject* call_with_gradient(const Call& call, Arguments arguments) {
  const Function& function = call.function;
  const Object index(PyLong_FromSsize_t(call.signature - function.first));
  const Object callee = package_attribute("_calls", "with_gradient");
  if (call.signature->flags & kHasSelf)
    return forward_call(callee, function, {index.get(), call.self}, arguments).release();
  return forward_call(callee, function, {index.get()}, arguments).release();
}

}  // namespace

void check_needs_no_gradient(PyObject* object, PyObject* is_grad_enabled, const Use& use) {
  static Name requires_grad = "requires_grad";
  if (!is_true(Object(PyObject_GetAttr(object, requires_grad.get()))) ||
      !is_true(invoke(is_grad_enabled, {}))) {
    return;
  }
  if (use.has_derivatives) throw Redirection{call_with_gradient};
  const char* message =
      "the tensor requires grad, but the operator has no derivative; pass its .detach(), or call "
      "under no_grad()";
  OPSMITH_CHECK(use.argument, message);
  PyErr_Format(no_derivative_error.object(), "%s(): argument '%s': %s", use.function, use.argument,
               message);
  throw PythonError();
}

Object forward_call(const Object& callee, const Function& function,
                    std::initializer_list<PyObject*> details, Arguments arguments) {
  const auto [values, positional, keywords] = arguments;
  const Py_ssize_t count = positional + (keywords ? tuple_size(keywords) : 0);
  const Py_ssize_t first = 1 + std::ssize(details);
  const Object name(PyUnicode_FromString(function.name));
  detail::Arena arena;
  PyObject **all = arena.reserve<PyObject*>(first + count), **item = all;
  *item++ = name.get();
  for (PyObject* each : details) *item++ = each;
  for (Py_ssize_t i = 0; i < count; ++i) *item++ = values[i];
  return Object(vectorcall(callee.get(), all, first + positional, keywords));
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

void define_run(PyObject* module) {
  add_fastcall(module, "_run",
               [](PyObject*, PyObject* const* args, std::ptrdiff_t count, PyObject* keywords) {
                 return call_by_name({args, count, keywords}, run_any);
               });
}

}  // namespace opsmith::bind
