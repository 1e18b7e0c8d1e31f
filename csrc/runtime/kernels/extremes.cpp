// The greatest and the least elements, and their places.
#include "reducing.h"

namespace opsmith {
namespace {

// One of five types that holds every value of T.
template <class T>
using Compared = std::conditional_t<
    !Integral<T> || sizeof(T) == 8, Compute<T>,
    std::conditional_t<std::is_same_v<T, std::uint32_t>, std::int64_t, std::int32_t>>;

template <template <class, bool> class Reducer>
void search(bool greatest, const detail::Operand& result, const Tensor& input, std::uint64_t dims) {
  OPSMITH_CHECK_INDEX(reduced_count(input, dims) > 0, "a reduced dimension of the shape ",
                      input.shape(), " is empty, and so has no ", greatest ? "greatest" : "least",
                      " element");
  detail::with_element_type(input.dtype(), [&]<class T>() {
    if constexpr (!Complex<T>) {
      greatest ? backend::reduce(Reducer<Compared<T>, true>(), result, input, dims)
               : backend::reduce(Reducer<Compared<T>, false>(), result, input, dims);
    }
  });
}

void find_place(bool greatest, const Tensor& self, std::optional<std::int64_t> dim,
                View<std::int64_t> result) {
  search<reducer::Place>(greatest, target_of(result), self,
                         dim ? dim_mask(self, Shape{*dim}) : kAllDims);
}

void find_with_value(bool greatest, const Tensor& self, std::int64_t dim, const Tensor& values,
                     View<std::int64_t> indices) {
  find_place(greatest, self, dim, indices);
  const auto kept = [&](const Tensor& result) {
    return result.ndim() == self.ndim() ? result : unsqueeze(result, dim);
  };
  gather_kernel(self, dim, kept(borrowed(indices)), false, kept(values));
}

}  // namespace

void reduce_extreme(bool greatest, const detail::Operand& result, const Tensor& input,
                    std::uint64_t dims) {
  search<reducer::Extreme>(greatest, result, input, dims);
}

template <class T>
void max_kernel(const Tensor& self, View<T> result) {
  reduce_extreme(true, target_of(result), self, kAllDims);
}
OPSMITH_INSTANTIATE(max_kernel);

template <class T>
void amax_kernel(const Tensor& self, Dims dim, bool, View<T> result) {
  reduce_extreme(true, target_of(result), self, dim_mask(self, dim));
}
OPSMITH_INSTANTIATE(amax_kernel);

template <class T>
void argmax_kernel(const Tensor& self, std::optional<std::int64_t> dim, bool,
                   View<std::int64_t> result) {
  find_place(true, self, dim, result);
}
OPSMITH_INSTANTIATE(argmax_kernel);

template <class T>
void max_dim_kernel(const Tensor& self, std::int64_t dim, bool, View<T> values,
                    View<std::int64_t> indices) {
  find_with_value(true, self, dim, borrowed(values), indices);
}
OPSMITH_INSTANTIATE(max_dim_kernel);

template <class T>
void min_kernel(const Tensor& self, View<T> result) {
  reduce_extreme(false, target_of(result), self, kAllDims);
}
OPSMITH_INSTANTIATE(min_kernel);

template <class T>
void amin_kernel(const Tensor& self, Dims dim, bool, View<T> result) {
  reduce_extreme(false, target_of(result), self, dim_mask(self, dim));
}
OPSMITH_INSTANTIATE(amin_kernel);

template <class T>
void argmin_kernel(const Tensor& self, std::optional<std::int64_t> dim, bool,
                   View<std::int64_t> result) {
  find_place(false, self, dim, result);
}
OPSMITH_INSTANTIATE(argmin_kernel);

template <class T>
void min_dim_kernel(const Tensor& self, std::int64_t dim, bool, View<T> values,
                    View<std::int64_t> indices) {
  find_with_value(false, self, dim, borrowed(values), indices);
}
OPSMITH_INSTANTIATE(min_dim_kernel);

}  // namespace opsmith
