#pragma once

#include "../core/operator.h"

namespace opsmith::device {

// The operators whose `run` calls a CUDA kernel. Generated code defines it.
extern const std::span<const detail::Operator> cuda_operators;

// Raises NotImplementedError if neither that table nor `others` has the operator. `others` must be
// the same in every call.
const detail::Operator& cuda_operator(const char* name,
                                      std::span<const detail::Operator> others = {});

}  // namespace opsmith::device
