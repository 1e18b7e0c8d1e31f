#include "elementwise.h"
#include "maths/maths.h"
#include "truth.h"

namespace opsmith {
namespace {

template <class T>
void add_scaled(const Tensor& self, const Tensor& other, Scalar alpha, bool subtracts,
                View<T> result) {
  using detail::Category, detail::category;
  OPSMITH_CHECK(category(alpha.dtype()) <= std::max(category(dtype_of<T>), Category::Integer),
                "'alpha' cannot be ", alpha.is_complex() ? "complex" : "a float",
                " where the result has the dtype ", dtype_of<T>);
  const auto factor = alpha.to<Compute<T>>();
  map<T>(functor::AddScaled<Compute<T>>{subtracts ? functor::Neg()(factor) : factor}, result, self,
         other);
}

// Multiplying by a complex 1 would turn an infinite part into NaN.
bool is_one(Scalar value, DType dtype) {
  return value.to<std::complex<double>>() == 1.0 &&
         (rule::is_exact(value.dtype()) || !rule::is_exact(dtype));
}

// A factor without dimensions keeps the digits and the range that a 16-bit float lacks.
template <class T>
decltype(auto) as_factor(const Tensor& tensor) {
  if constexpr (Half<T>) {
    return tensor.ndim() ? rounded_to<T>(tensor) : tensor;
  } else {
    return (tensor);
  }
}

template <class T, class Functor>
void divide(const Tensor& self, const Tensor& other, View<T> result) {
  // Unlike a sum or a product, a quotient changes if a number wraps around first.
  for (const Tensor* operand : {&self, &other}) {
    if (Integral<T> && is_number(*operand)) check_fits(scalar_of(*operand), dtype_of<T>);
  }
  OPSMITH_CHECK(!Integral<T> || result.numel() == 0 || all_of(with_dtype(other, dtype_of<T>)),
                "integer division by zero");
  map<Compute<T>>(Functor(), result, rounded_to<T>(self), as_factor<T>(other));
}

// A bound beyond the dtype's range would wrap around.
template <class T>
Tensor bound_for(const Tensor& bound) {
  if (!is_number(bound) || detail::fits(scalar_of(bound), dtype_of<T>)) return bound;
  if constexpr (Integral<T>) {
    return detail::number(scalar_of(bound).to<double>() < 0 ? std::numeric_limits<T>::min()
                                                            : std::numeric_limits<T>::max());
  }
  return bound;
}

}  // namespace

template <class T>
void add_kernel(const Tensor& self, const Tensor& other, Scalar alpha, View<T> result) {
  is_one(alpha, dtype_of<T>) ? map<T>(functor::Add(), result, self, other)
                             : add_scaled(self, other, alpha, false, result);
}
OPSMITH_INSTANTIATE(add_kernel);

template <class T>
void sub_kernel(const Tensor& self, const Tensor& other, Scalar alpha, View<T> result) {
  is_one(alpha, dtype_of<T>) ? map<T>(functor::Sub(), result, self, other)
                             : add_scaled(self, other, alpha, true, result);
}
OPSMITH_INSTANTIATE(sub_kernel);

template <class T>
void mul_kernel(const Tensor& self, const Tensor& other, View<T> result) {
  map<Compute<T>>(functor::Mul(), result, as_factor<T>(self), as_factor<T>(other));
}
OPSMITH_INSTANTIATE(mul_kernel);

void outer_kernel(const Tensor& self, const Tensor& vec2, const Tensor& result) {
  detail::with_element_type(
      result.dtype(), [&]<class T>() { map<T>(functor::Mul(), result, unsqueeze(self, 1), vec2); });
}

template <class T>
void div_kernel(const Tensor& self, const Tensor& other, View<T> result) {
  map<Compute<T>>(functor::Div(), result, as_factor<T>(self), as_factor<T>(other));
}
OPSMITH_INSTANTIATE(div_kernel);

template <class T>
void div_rounded_kernel(const Tensor& self, const Tensor& other, DivRoundingMode mode,
                        View<T> result) {
  mode == DivRoundingMode::Trunc ? divide<T, functor::TruncDivide>(self, other, result)
                                 : divide<T, functor::FloorDivide>(self, other, result);
}
OPSMITH_INSTANTIATE(div_rounded_kernel);

template <class T>
void floor_divide_kernel(const Tensor& self, const Tensor& other, View<T> result) {
  divide<T, functor::FloorDivide>(self, other, result);
}
OPSMITH_INSTANTIATE(floor_divide_kernel);

template <class T>
void remainder_kernel(const Tensor& self, const Tensor& other, View<T> result) {
  divide<T, functor::Remainder>(self, rounded_to<T>(other), result);
}
OPSMITH_INSTANTIATE(remainder_kernel);

template <class T>
void pow_kernel(const Tensor& self, const Tensor& exponent, View<T> result) {
  if (is_number(exponent) && !is_complex(exponent)) {
    const double power = scalar_of(exponent).to<double>();
    if (power == 2) return map<T>(functor::Square(), result, self);
    if constexpr (Integral<T>) {
      OPSMITH_CHECK(power >= 0,
                    "integers cannot be raised to a negative power; convert them to floats");
      check_fits(scalar_of(exponent), dtype_of<T>);
    } else {
      if (power == 3) return map<T>(functor::Cube(), result, self);
      if (power == 0.5) return map<T>(functor::Sqrt(), result, self);
      if (power == -0.5) return map<T>(functor::Rsqrt(), result, self);
      if (power == -1) return map<T>(functor::Reciprocal(), result, self);
    }
  }
  map<T>(functor::Pow(), result, self, exponent);
}
OPSMITH_INSTANTIATE(pow_kernel);

OPSMITH_BINARY(atan2_kernel, Atan2, View<T>);
OPSMITH_BINARY(minimum_kernel, Minimum, View<T>);
OPSMITH_BINARY(maximum_kernel, Maximum, View<T>);

template <class T>
void clamp_kernel(const Tensor& self, const std::optional<Tensor>& min,
                  const std::optional<Tensor>& max, View<T> result) {
  if (!max) return map<T>(functor::Maximum(), result, self, bound_for<T>(*min));
  if (!min) return map<T>(functor::Minimum(), result, self, bound_for<T>(*max));
  map<T>(functor::Clamp(), result, self, bound_for<T>(*min), bound_for<T>(*max));
}
OPSMITH_INSTANTIATE(clamp_kernel);

template <class T>
void lerp_kernel(const Tensor& self, const Tensor& end, const Tensor& weight, View<T> result) {
  map<Compute<T>>(functor::Lerp(), result, self, end, weight);
}
OPSMITH_INSTANTIATE(lerp_kernel);

}  // namespace opsmith
