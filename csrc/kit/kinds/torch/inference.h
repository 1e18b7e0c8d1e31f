// What torch's fake kernels ask of an operator.
#pragma once

#include "../../bind/tables.h"

namespace opsmith::bind {

// Takes a call on meta tensors. For an operator that works on elements, it gives a list with a
// meta tensor for each result that `infer` describes, and None for the others. Any other operator
// is run, and raises NotImplementedError if it reads an element.
PyObject* infer_on_meta(Call& call);

}  // namespace opsmith::bind
