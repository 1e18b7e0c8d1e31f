// Brings every product to batches of matrices that BLAS can read.
#include <algorithm>

#include "elementwise.h"
#include "gemm.h"
#include "maths/arithmetic.h"

namespace opsmith {
namespace {

// Whether rows or columns are contiguous, and do not overlap.
bool suits_blas(const Tensor& matrices, bool by_rows) {
  const std::int64_t inner = by_rows ? -1 : -2, outer = by_rows ? -2 : -1;
  return (matrices.stride(inner) == 1 || matrices.size(inner) == 1) &&
         (matrices.size(outer) == 1 ||
          (matrices.stride(outer) >= matrices.size(inner) && matrices.stride(outer) <= INT32_MAX));
}

Tensor as_factor(const Tensor& matrices, DType dtype) {
  const bool is_ready =
      matrices.dtype() == dtype && (suits_blas(matrices, true) || suits_blas(matrices, false));
  return is_ready ? matrices : copy_of(matrices, dtype, MemoryFormat::Contiguous);
}

// Whether the rows of all the matrices are evenly spaced.
bool is_one_matrix(const Tensor& matrices) {
  return matrices.ndim() > 2 && matrices.is_contiguous();
}

// Sets `result` to `alpha * a @ b + beta * result`. All three have at least two dimensions.
void multiply(const Tensor& result, const Tensor& a, const Tensor& b, Scalar alpha, Scalar beta) {
  if (result.numel() == 0) return;
  const bool is_half = result.dtype() == DType::Float16 || result.dtype() == DType::BFloat16;
  const DType dtype = is_half ? DType::Float32 : result.dtype();
  if (dtype != result.dtype() || !suits_blas(result, true)) {
    const Tensor aside = scratch(result.shape(), dtype);
    if (beta.to<bool>()) copy(aside, result);
    multiply(aside, a, b, alpha, beta);
    return copy(result, aside);
  }
  const Tensor left = as_factor(a, dtype), right = as_factor(b, dtype);
  if (result.ndim() == 2) return backend::gemm(result, left, right, alpha, beta);
  if (right.ndim() == 2 && is_one_matrix(left) && is_one_matrix(result)) {
    return backend::gemm(flatten(result, 0, -2), flatten(left, 0, -2), right, alpha, beta);
  }
  const Ints batch = result.shape().first(result.ndim() - 2);
  const auto batched = [&](const Tensor& factor) {
    return broadcast_to(factor, rule::sizes(batch, factor.shape().last(2)));
  };
  backend::gemm(result, batched(left), batched(right), alpha, beta);
}

void multiply_any(const Tensor& self, const Tensor& other, Tensor result) {
  if (self.size(-1) == 0) return fill(result, 0);
  if (other.ndim() == 1) result = unsqueeze(result, -1);
  if (self.ndim() == 1) result = unsqueeze(result, -2);
  multiply(result, self.ndim() == 1 ? unsqueeze(self, 0) : self,
           other.ndim() == 1 ? unsqueeze(other, 1) : other, 1, 0);
}

}  // namespace

template <class T>
void matmul_kernel(const Tensor& self, const Tensor& other, View<T> result) {
  multiply_any(self, other, borrowed(result));
}
OPSMITH_INSTANTIATE(matmul_kernel);

template <class T>
void addmm_kernel(const Tensor& self, const Tensor& mat1, const Tensor& mat2, Scalar beta,
                  Scalar alpha, View<T> result) {
  check_fits(beta, dtype_of<T>), check_fits(alpha, dtype_of<T>);
  OPSMITH_CHECK(!Integral<T> || rule::is_exact(rule::promote(beta, alpha)),
                "'beta' and 'alpha' must be integers for ", dtype_of<T>);
  const Tensor target = borrowed(result);
  if (mat1.size(1) == 0 && !beta.to<bool>()) return fill(target, 0);
  if (mat1.size(1) == 0) return map<T>(functor::Mul(), result, self, detail::number(beta));
  // In place, a factor may be the target itself.
  const Tensor a = apart_from(target, mat1), b = apart_from(target, mat2);
  if (beta.to<bool>() && result.data() != self.view<const T>().data()) copy(target, self);
  multiply(target, a, b, alpha, beta);
}
OPSMITH_INSTANTIATE(addmm_kernel);

}  // namespace opsmith
