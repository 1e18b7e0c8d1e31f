// The one shape that depends on the data, on whichever device.
#include "cpu/nonzero.h"

#include "base/tensors.h"
#include "dispatch/backends.h"
#include "kernels.h"

namespace opsmith {
namespace {

std::int64_t count_nonzero(const Tensor& tensor) {
  const detail::Place place = detail::place_of(tensor);
  if (place.is_cpu()) return cpu::count_nonzero(tensor);
  OPSMITH_CHECK(place.has_data(),
                "the shape depends on the values, which a meta or fake tensor does not have");
  const Tensor count = empty_beside(tensor, {}, DType::Int64);
  dispatch::call(place, "sum",
                 {with_dtype(tensor, DType::Bool), device::box_none(), Scalar(false),
                  device::box_none(), count},
                 DType::Int64);
  return scalar_of(count).to<std::int64_t>();
}

}  // namespace

Shape nonzero_shape(const Tensor& self, bool) { return {count_nonzero(self), self.ndim()}; }

// Each dimension's indices lie together, as `as_tuple` gives them.
Shape nonzero_strides(const Tensor& self, bool as_tuple) {
  return self.ndim() < 2 ? Shape()
                         : rule::dense_strides(nonzero_shape(self, as_tuple), Shape{1, 0});
}

std::vector<Tensor> nonzero_tuple(const Tensor& self, bool) { return where_indices(self); }

std::vector<Tensor> where_indices(const Tensor& condition) {
  const Tensor mask = in_rows(at_least_1d(condition), DType::Bool);
  const Shape shape = nonzero_shape(mask, false);
  const Tensor indices =
      empty_beside(mask, shape, DType::Int64, rule::dense_strides(shape, Shape{1, 0}));
  if (is_cpu(mask)) {
    nonzero_kernel(mask, false, indices.view<std::int64_t>());
  } else {
    dispatch::call(detail::place_of(mask), "nonzero", {mask, Scalar(false), indices});
  }
  return unbind(indices, 1);
}

}  // namespace opsmith
