// The one product that is not OpenBLAS's: float32 under AVX-512, where this is a fifth faster.
#pragma once

#include "maths/matrix.h"

namespace opsmith::cpu {

// It works on this many columns at once, and repeats no work if threads share the columns out.
inline constexpr std::int64_t kSgemmPanel = 64;

bool suits_sgemm(Matrix<const float> a, Matrix<const float> b);
void sgemm(Matrix<float> c, Matrix<const float> a, Matrix<const float> b, float alpha, float beta);

}  // namespace opsmith::cpu
