#include "kernels/reducing.h"

namespace opsmith {
namespace {

OPSMITH_FUNCTOR(LogShare, T x, T greatest, T total) { return x - greatest - mathlib::log(total); }

template <class T>
void normalize(const Tensor& self, std::int64_t dim, bool is_log, const Tensor& result) {
  const std::uint64_t dims = dim_mask(self, Shape{dim});
  if (self.numel() == 0) return;
  const Tensor greatest = scratch(kept_shape(self, dims), dtype_of<T>),
               totals = scratch(greatest.shape(), dtype_of<T>);
  const Tensor terms = scratch(self.shape(), dtype_of<T>);
  reduce_extreme(true, target_of(greatest), self, dims);
  map<T>(functor::ExpOfDifference(), terms, self, greatest);
  reduce_sum(dtype_of<T>, target_of(totals), terms, dims);
  is_log ? map<T>(LogShare(), result, self, greatest, totals)
         : map<T>(functor::Div(), result, terms, totals);
}

}  // namespace

template <class T>
void softmax_kernel(const Tensor& self, std::int64_t dim, std::optional<DType>, View<T> result) {
  normalize<Compute<T>>(with_dtype(self, dtype_of<T>), dim, false, borrowed(result));
}
OPSMITH_INSTANTIATE(softmax_kernel);

template <class T>
void log_softmax_kernel(const Tensor& self, std::int64_t dim, std::optional<DType>,
                        View<T> result) {
  normalize<Compute<T>>(with_dtype(self, dtype_of<T>), dim, true, borrowed(result));
}
OPSMITH_INSTANTIATE(log_softmax_kernel);

}  // namespace opsmith
