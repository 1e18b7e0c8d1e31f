// Runs an operator on the values of the C table's call.
#pragma once

#include "../../include/opsmith/backend.h"
#include "../core/operator.h"

namespace opsmith::device {

// The operators whose `run` calls a CUDA kernel. Generated code defines it.
extern const std::span<const detail::Operator> cuda_operators;

// Raises NotImplementedError if neither that table nor `others` has the operator.
void run_cuda_kernel(const OpsmithCall& call, std::span<const detail::Operator> others = {});

}  // namespace opsmith::device
