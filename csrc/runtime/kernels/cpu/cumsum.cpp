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

}  // namespace

template <class T>
void cumsum_kernel(const Tensor& self, std::int64_t dim, std::optional<DType>, View<T> result) {
  cpu::transform_rows<Compute<T>>(rounded_to<T>(self), dim, borrowed(result), add_up<Compute<T>>);
}
OPSMITH_INSTANTIATE(cumsum_kernel);

}  // namespace opsmith
