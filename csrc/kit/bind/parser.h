// The ways in which a kind of array can take a call away from the parser, and give it back.
#pragma once

#include "call.h"

namespace opsmith::bind {

// A kind's `borrow` throws this to have the call made in another way.
struct Redirection {
  PyObject* (*call)(const Call& matched, Arguments arguments);
};

// Parses the arguments, after any `self`, for one overload, and gives them to `run`. Nothing
// diverts or redirects this call, and it gives no warning of deprecation, since it is the second
// half of one that did.
PyObject* call_overload(Arguments arguments, const Function& overload, PyObject* (*run)(Call&));

}  // namespace opsmith::bind
