// Turns the values of a call into what a formula is given later.
#pragma once

#include "kit/bind/tables.h"
#include "node.h"

namespace opsmith::autograd {

// The object in a slot, if that is one of the runtime's tensors.
PyObject* tensor_in(const bind::Value& value);

// A tensor that shares memory with `written` is copied, since the call is about to change it.
Saved save_argument(bind::Call& call, const bind::Parameter& parameter, PyObject* attribute,
                    const detail::Storage* written);

// `output` is the position of the result, or of its first item, among the node's outputs.
Saved save_result(PyObject* result, PyObject* attribute, int output);

}  // namespace opsmith::autograd
