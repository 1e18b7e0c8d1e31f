#pragma once

#include "kit/core/tensor.h"

namespace opsmith {

// Whether no element is 0.
bool all_of(const Tensor& tensor);

}  // namespace opsmith
