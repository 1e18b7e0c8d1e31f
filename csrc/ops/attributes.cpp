#include "kernels.h"

namespace opsmith {

Shape size(const Tensor& self) { return self.shape(); }
std::int64_t size_int(const Tensor& self, std::int64_t dim) { return self.size(dim); }

std::vector<std::int64_t> stride(const Tensor& self) {
  return {self.strides().begin(), self.strides().end()};
}
std::int64_t stride_int(const Tensor& self, std::int64_t dim) { return self.stride(dim); }

}  // namespace opsmith
