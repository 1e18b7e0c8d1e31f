#include <launch.h>

#include <algorithm>

#include "base/tensors.h"
#include "kernels.h"
#include "layout.h"
#include "maths/temporaries.h"

namespace opsmith {
namespace {

struct UnravelBody {
  const std::int64_t* positions;
  std::int64_t* result;
  std::int64_t row_stride, column_stride, ndim;
  std::int64_t sizes[kMaxDims];

  OPSMITH_FUNCTION void operator()(std::int64_t row) const {
    std::int64_t position = positions[row];
    for (std::int64_t dim = ndim; dim-- > 0; position /= sizes[dim])
      result[row * row_stride + dim * column_stride] = position % sizes[dim];
  }
};

}  // namespace

void nonzero_kernel(const Tensor& self, bool, View<std::int64_t> result) {
  if (result.numel() == 0) return;
  const Tensor mask = in_rows(self, DType::Bool);
  // Room for all, in case another stream has written since the count.
  const Tensor positions = scratch(Shape{self.numel()}, DType::Int64);
  cuda::select_flagged(reinterpret_cast<const std::uint8_t*>(detail::impl(mask).data()),
                       mask.numel(), positions.view<std::int64_t>().data());
  UnravelBody body{positions.view<const std::int64_t>().data(),
                   result.data(),
                   result.stride(0),
                   result.stride(1),
                   self.ndim(),
                   {}};
  std::copy(self.shape().begin(), self.shape().end(), body.sizes);
  cuda::launch(result.size(0), body);
}

}  // namespace opsmith
