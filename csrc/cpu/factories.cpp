#include "kernels.h"

namespace opsmith {

void leave_uninitialized(Ints, std::optional<DType>, std::optional<Device>, const Tensor&) {}

void zeros_cpu(Ints, std::optional<DType>, std::optional<Device>, const Tensor& result) {
  fill(result, 0);
}

void ones_cpu(Ints, std::optional<DType>, std::optional<Device>, const Tensor& result) {
  fill(result, 1);
}

}  // namespace opsmith
