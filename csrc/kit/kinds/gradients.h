// What the kinds share whose arrays can require grad.
#pragma once

#include <initializer_list>

#include "../bind/arrays.h"
#include "../bind/call.h"

namespace opsmith::bind {

// If the array requires grad, while its package's `is_grad_enabled` says yes, this raises. For an
// operator with derivatives it redirects the call to the package's `_calls` module instead.
void check_needs_no_gradient(PyObject* object, PyObject* is_grad_enabled, const Use& use);

// Calls `callee(function's name, *details, *arguments)`.
Object forward_call(const Object& callee, const Function& function,
                    std::initializer_list<PyObject*> details, Arguments arguments);

// Parses `(function's name, overload's index, *arguments)`, and gives that call to `run`.
PyObject* call_by_name(Arguments arguments, PyObject* (*run)(Call&));

// Adds `_run`, which takes those arguments, and by which that module makes the call itself.
void define_run(PyObject* module);

void add_fastcall(PyObject* module, const char* name, Entry entry);

}  // namespace opsmith::bind
