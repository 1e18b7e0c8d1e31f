#include <opsmith/cuda.h>

#include "kernels.h"

namespace ongpu {

using opsmith::View;

template <class T>
void reverse_cuda(View<const T> x, View<T> result) {
  const MockLaunch open;
  for (std::int64_t i = 0; i < x.size(0); ++i) result(i) = x(x.size(0) - 1 - i);
}
OPSMITH_INSTANTIATE(reverse_cuda);

void note_cpu(View<std::int64_t> x) { x(0) = -1; }

void note_cuda(View<std::int64_t> x) {
  const MockLaunch open;
  x(0) = opsmith::CUDAGuardImpl().get_device().index;
  x(1) = reinterpret_cast<std::intptr_t>(opsmith::cuda::current_stream());
}

std::int64_t first(View<const std::int64_t> x) { return x(0); }

}  // namespace ongpu
