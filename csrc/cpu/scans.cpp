// Operators in which each result depends on the whole of its row.
#include <algorithm>

#include "kernels/elementwise.h"
#include "rows.h"
#include "runs.h"

#define OPSMITH_ISA_SOURCE "vector/softmax.inc"
#include "each_isa.h"

namespace opsmith {
namespace {

template <class T, class Function>
void map_rows(const Tensor& input, std::int64_t dim, const Tensor& result,
              const Function& function) {
  const Tensor rows = cpu::rows_of(input, dim, dtype_of<T>);
  const cpu::ResultRows<T> results(result, dim);
  const T* data = rows.view<const T>().data();
  const std::int64_t length = rows.size(-1);
  cpu::for_rows(rows, 8192, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row)
      function(results[row], data + row * length, length);
  });
  results.deliver();
}

template <class T>
void normalize(const Tensor& self, std::int64_t dim, bool is_log, const Tensor& result) {
  const auto run = OPSMITH_FOR_ISA(softmax_row<T>);
  map_rows<T>(self, dim, result, [&](T* target, const T* row, std::int64_t length) {
    run(target, row, length, is_log);
  });
}

template <class T>
void add_up(T* result, const T* data, std::int64_t count) {
  if constexpr (Integral<T>) {
    T total = 0;
    for (std::int64_t i = 0; i < count; ++i) result[i] = total = functor::Add()(total, data[i]);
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
  map_rows<Compute<T>>(rounded_to<T>(self), dim, borrowed(result), add_up<Compute<T>>);
}
OPSMITH_INSTANTIATE(cumsum_kernel);

template <class T>
void softmax_kernel(const Tensor& self, std::int64_t dim, std::optional<DType>, View<T> result) {
  normalize<Compute<T>>(rounded_to<T>(self), dim, false, borrowed(result));
}
OPSMITH_INSTANTIATE(softmax_kernel);

template <class T>
void log_softmax_kernel(const Tensor& self, std::int64_t dim, std::optional<DType>,
                        View<T> result) {
  normalize<Compute<T>>(rounded_to<T>(self), dim, true, borrowed(result));
}
OPSMITH_INSTANTIATE(log_softmax_kernel);

}  // namespace opsmith
