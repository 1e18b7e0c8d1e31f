// Moves elements that lie at offsets. Each back end has a header with these functions.
#pragma once

#include "maths/indexing.h"

namespace opsmith::cuda {

// An element lies at its address in `base`, plus its bytes in `offsets`, which has the same shape.
// `result` and `values` have the dtype of `base`.
void take(const Tensor& result, const Tensor& base, const Tensor& offsets);
void put(Joining joining, const Tensor& base, const Tensor& offsets, const Tensor& values);

}  // namespace opsmith::cuda
