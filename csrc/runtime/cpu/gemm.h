// Matrix products. Each back end has a header with this function.
#pragma once

#include "kit/core/tensor.h"

namespace opsmith::cpu {

// Sets `c` to `alpha * a @ b + beta * c`, and does not read it if `beta` is 0. The three have one
// dtype and one batch shape, and none is empty. The matrices of `c` have contiguous rows, and the
// others contiguous rows or columns.
void gemm(const Tensor& c, const Tensor& a, const Tensor& b, Scalar alpha, Scalar beta);

}  // namespace opsmith::cpu
