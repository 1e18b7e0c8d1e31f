// What the kinds share whose arrays can require grad.
#pragma once

#include "forwarding.h"

namespace opsmith::bind {

// If the array requires grad, while its package's `is_grad_enabled` says yes, this raises. For an
// operator with derivatives it redirects the call to the package's `_calls` module instead.
void check_needs_no_gradient(PyObject* object, PyObject* is_grad_enabled, const Use& use);

}  // namespace opsmith::bind
