#include "promotion.h"

namespace opsmith::rule {
namespace {

using detail::Category;
using detail::category;

std::uint8_t default_code = static_cast<std::uint8_t>(DType::Float32);

DType complex_of(DType dtype) {
  return dtype == DType::Float64 ? DType::Complex128 : DType::Complex64;
}

}  // namespace

DType default_dtype() { return DType(detail::atomic::load<detail::kRelaxed>(default_code)); }

void set_default_dtype(DType dtype) {
  detail::atomic::store<detail::kRelaxed>(default_code, static_cast<std::uint8_t>(dtype));
}

DType natural(DType dtype, DType default_float) {
  const DType dtypes[] = {DType::Bool, DType::Int64, default_float, complex_of(default_float)};
  return dtypes[static_cast<int>(category(dtype))];
}

DType promote_pair(DType a, DType b) {
  if (a == b) return a;
  OPSMITH_CHECK(detail::is_standard(a) && detail::is_standard(b), "there is no promotion between ",
                a, " and ", b);
  if (detail::is_narrower(b, a)) std::swap(a, b);
  // Two floats of one size, neither of which holds the other.
  if (!detail::is_narrower(a, b)) return DType::Float32;
  if (a == DType::Float64 && b == DType::Complex64) return DType::Complex128;
  if (category(b) != Category::Integer || a == DType::Bool) return b;
  if (detail::is_unsigned(a) == detail::is_unsigned(b)) return b;
  if (detail::is_unsigned(a)) std::swap(a, b);
  // Now `a` is signed, and `b` is not.
  OPSMITH_CHECK(b != DType::UInt64, "there is no promotion between ", b, " and ", a);
  if (itemsize(a) > itemsize(b)) return a;
  return b == DType::UInt8 ? DType::Int16 : b == DType::UInt16 ? DType::Int32 : DType::Int64;
}

void Promotion::add(const Tensor& tensor) {
  if (detail::impl(tensor).is_number) return add(0, natural(tensor.dtype(), default_float_));
  add(tensor.ndim() == 0 ? 1 : 2, tensor.dtype());
}

void Promotion::add(int rank, DType dtype) {
  by_rank_[rank] = by_rank_[rank] ? promote_pair(*by_rank_[rank], dtype) : dtype;
}

DType Promotion::result() const {
  std::optional<DType> result;
  for (const std::optional<DType>& higher : by_rank_) {
    if (!higher) continue;
    if (!result || category(*higher) >= category(*result)) {
      result = higher;
    } else if (category(*higher) == Category::Floating) {
      result = complex_of(*higher);
    }
  }
  OPSMITH_CHECK(result, "there are no tensors, so the result has no dtype");
  return *result;
}

}  // namespace opsmith::rule
