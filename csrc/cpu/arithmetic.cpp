#include "kernels.h"

namespace opsmith {
namespace {

// What T is computed in. Integers wrap around, which C++ allows only for unsigned ones.
template <class T>
auto widen(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(value);
  } else if constexpr (sizeof(T) == 2) {
    return static_cast<float>(value);
  } else {
    return value;
  }
}

}  // namespace

template <class T>
void add_cpu(const Tensor& self, const Tensor& other, Scalar alpha, View<T> result) {
  using detail::Category, detail::category;
  OPSMITH_CHECK(category(alpha.dtype()) <= std::max(category(dtype_of<T>), Category::Integer),
                "'alpha' cannot be ", alpha.is_complex() ? "complex" : "a float",
                " where the result has the dtype ", dtype_of<T>);
  const auto a = converted<T>(self), b = converted<T>(other);
  // Multiplying by a complex 1 would turn an infinite part into NaN.
  if (alpha.to<std::complex<double>>() == 1.0) {
    return elementwise([](T x, T y) { return T(widen(x) + widen(y)); }, result, a, b);
  }
  const auto factor = widen(alpha.to<T>());
  elementwise([factor](T x, T y) { return T(widen(x) + factor * widen(y)); }, result, a, b);
}
OPSMITH_INSTANTIATE(add_cpu);

template <class T>
void mul_cpu(const Tensor& self, const Tensor& other, View<T> result) {
  elementwise([](T x, T y) { return T(widen(x) * widen(y)); }, result, converted<T>(self),
              converted<T>(other));
}
OPSMITH_INSTANTIATE(mul_cpu);

}  // namespace opsmith
