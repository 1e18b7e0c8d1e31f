// Hands a call to the Python in the package's `_calls`, and takes it back.
#pragma once

#include <initializer_list>

#include "../bind/arrays.h"

namespace opsmith::bind {

// Calls `callee(function's name, *details, *arguments)`, without the details that are null.
Object forward_call(PyObject* callee, const Function& function,
                    std::initializer_list<PyObject*> details, Arguments arguments);

// The same with the overload's index, any `detail`, and any `self`.
Object forward_match(PyObject* callee, const Call& call, Arguments arguments,
                     PyObject* detail = nullptr);

// Parses `(function's name, overload's index, *arguments)`, and gives that call to `run`.
PyObject* call_by_name(Arguments arguments, PyObject* (*run)(Call&));

void add_fastcall(PyObject* module, const char* name, Entry entry);

// Adds a function that takes those arguments.
template <PyObject* (*Run)(Call&)>
void add_by_name(PyObject* module, const char* name) {
  add_fastcall(module, name,
               [](PyObject*, PyObject* const* args, std::ptrdiff_t count, PyObject* keywords) {
                 return call_by_name({args, count, keywords}, Run);
               });
}

// Adds `_run`, by which that Python makes the call itself.
void define_run(PyObject* module);

}  // namespace opsmith::bind
