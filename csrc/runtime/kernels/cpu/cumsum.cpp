#include "kernels/elementwise.h"
#include "maths/reducers.h"
#include "rows.h"

namespace opsmith {
namespace {

template <class T>
void add_up(T* result, const T* data, std::int64_t count) {
  if constexpr (Integral<T>) {
    T total = 0;
    for (std::int64_t i = 0; i < count; ++i)
      result[i] = total = functor::Add()(total, value_at(data + i));
  } else {
    const reducer::Sum<T> sum;
    auto state = sum.start({});
    for (std::int64_t i = 0; i < count; ++i)
      result[i] = T(Widest<T>(state = sum.step(state, data[i], i)));
  }
}

template <class T>
void multiply_up(T* result, const T* data, std::int64_t count) {
  using Wide = std::conditional_t<Integral<T>, T, Widest<T>>;
  Wide product = 1;
  for (std::int64_t i = 0; i < count; ++i) {
    // An infinite first element, times the complex 1, would have a part that is NaN.
    const Wide next = Wide(value_at(data + i));
    result[i] = T(product = i ? functor::Mul()(product, next) : next);
  }
}

}  // namespace

template <class T>
void cumsum_kernel(const Tensor& self, std::int64_t dim, std::optional<DType>, View<T> result) {
  cpu::transform_rows<Compute<T>>(rounded_to<T>(self), dim, borrowed(result), add_up<Compute<T>>);
}
OPSMITH_INSTANTIATE(cumsum_kernel);

template <class T>
void cumprod_kernel(const Tensor& self, std::int64_t dim, std::optional<DType>, View<T> result) {
  cpu::transform_rows<Compute<T>>(rounded_to<T>(self), dim, borrowed(result),
                                  multiply_up<Compute<T>>);
}
OPSMITH_INSTANTIATE(cumprod_kernel);

}  // namespace opsmith
