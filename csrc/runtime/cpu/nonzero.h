#pragma once

#include "kit/core/tensor.h"

namespace opsmith::cpu {

std::int64_t count_nonzero(const Tensor& tensor);

}  // namespace opsmith::cpu
