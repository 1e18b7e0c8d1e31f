#include <algorithm>

#include "cpu/runs.h"
#include "kernels/elementwise.h"
#include "rows.h"

#define OPSMITH_ISA_SOURCE "vector/softmax.inc"
#include "cpu/each_isa.h"

namespace opsmith {
namespace {

template <class T>
void normalize(const Tensor& self, std::int64_t dim, bool is_log, const Tensor& result) {
  const auto run = OPSMITH_FOR_ISA(softmax_row<T>);
  cpu::transform_rows<T>(self, dim, result, [&](T* target, const T* row, std::int64_t length) {
    run(target, row, length, is_log);
  });
}

}  // namespace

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
