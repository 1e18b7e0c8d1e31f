// What torch's fake kernels ask of an operator.
#pragma once

#include "../../bind/tables.h"

namespace opsmith::bind {

// Takes a call on meta tensors. For an operator that works on elements, it gives a list with a
// meta tensor for each result that `infer` describes, False for an optional one that is absent, and
// None for the others. Any other operator is run, and raises NotImplementedError if it reads an
// element.
PyObject* infer_on_meta(Call& call);

// The same, where some sizes only stand for unknown ones, and so are not held against `shapes`.
PyObject* infer_on_guesses(Call& call);

}  // namespace opsmith::bind
