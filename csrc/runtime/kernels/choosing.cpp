// Operators that take each element from one of two places.
#include <algorithm>

#include "elementwise.h"
#include "maths/logic.h"
#include "maths/sequences.h"

namespace opsmith {
namespace {

void choose(const Tensor& condition, const Tensor& a, const Tensor& b, const Tensor& result) {
  const DType dtype = result.dtype();
  with_opaque_type(dtype, [&]<class T>() {
    backend::apply<T, std::uint8_t, T, T>(functor::Choose(), detail::output(result),
                                          detail::operand(condition, DType::Bool),
                                          detail::operand(a, dtype), detail::operand(b, dtype));
  });
}

// The mask is one row of bools, which each row of the matrix reads from one place earlier.
void keep_diagonals(const Tensor& self, std::int64_t lowest, std::int64_t highest,
                    const Tensor& result) {
  if (self.numel() == 0) return;
  const std::int64_t rows = self.size(-2), columns = self.size(-1);
  const auto place = [&](std::int64_t diagonal) {
    return std::clamp(diagonal, -rows, columns) + rows - 1;
  };
  const Tensor kept = scratch(Shape{rows + columns - 1}, DType::Bool);
  generate(functor::Between{place(lowest), place(highest)}, kept);
  choose(kept.as_strided(Shape{rows, columns}, Shape{-1, 1}, rows - 1), self, detail::number(false),
         result);
}

}  // namespace

void where_kernel(const Tensor& condition, const Tensor& self, const Tensor& other,
                  const Tensor& result) {
  OPSMITH_CHECK(condition.dtype() == DType::Bool, "'condition' must hold bools, not ",
                condition.dtype());
  for (const Tensor* value : {&self, &other}) {
    if (is_number(*value)) check_fits(scalar_of(*value), result.dtype());
  }
  choose(condition, self, other, result);
}

void masked_fill_kernel(const Tensor& self, const Tensor& mask, const Tensor& value,
                        const Tensor& result) {
  OPSMITH_CHECK(mask.dtype() == DType::Bool, "'mask' must hold bools, not ", mask.dtype());
  OPSMITH_CHECK(value.ndim() == 0, "'value' must have no dimensions, but has the shape ",
                value.shape());
  const Scalar number = scalar_of(value);
  check_fits(number, self.dtype());
  choose(mask, detail::number(number), self, result);
}

void tril_kernel(const Tensor& self, std::int64_t diagonal, const Tensor& result) {
  keep_diagonals(self, INT64_MIN, diagonal, result);
}
void triu_kernel(const Tensor& self, std::int64_t diagonal, const Tensor& result) {
  keep_diagonals(self, diagonal, INT64_MAX, result);
}

}  // namespace opsmith
