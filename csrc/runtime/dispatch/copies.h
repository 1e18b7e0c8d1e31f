// `copy`, for tensors on any two devices.
#pragma once

#include "kit/core/tensor.h"

namespace opsmith::dispatch {

void copy_anywhere(const Tensor& target, const Tensor& source);

}  // namespace opsmith::dispatch
