#include <opsmith/cuda.h>

#include "kernels.h"

namespace ongpu {

using opsmith::View;

template <class T>
void reverse_cuda(View<const T> x, View<T> result) {
  // A view's shape and strides are gone by the time that the kernel runs.
  mock_launch(opsmith::cuda::current_stream(),
              [from = x.data(), from_step = x.stride(0), to = result.data(),
               to_step = result.stride(0), count = x.size(0)] {
                for (std::int64_t i = 0; i < count; ++i)
                  to[i * to_step] = from[(count - 1 - i) * from_step];
              });
}
OPSMITH_INSTANTIATE(reverse_cuda);

void note_cpu(View<std::int64_t> x) { x(0) = -1; }

void note_cuda(View<std::int64_t> x) {
  const cudaStream_t stream = opsmith::cuda::current_stream();
  mock_launch(stream, [stream, device = opsmith::CUDAGuardImpl().get_device().index, first = &x(0),
                       second = &x(1)] {
    *first = device, *second = reinterpret_cast<std::intptr_t>(stream);
  });
}

std::tuple<std::int64_t, double> ends_cuda(View<const std::int64_t> x) {
  const opsmith::DeviceView<const std::int64_t, 2> view = x;
  std::int64_t* const both = opsmith::scratch<std::int64_t>({2}).data();
  mock_launch(opsmith::cuda::current_stream(),
              [=] { both[0] = view[0], both[1] = view[view.numel() - 1]; });
  return {opsmith::cuda::read(both), opsmith::cuda::read(both + 1)};
}

void last_cuda(View<const std::int64_t> x, View<std::int64_t> result) {
  OPSMITH_CHECK(x.numel() > 0, "there is no element");
  std::int64_t* const aside = opsmith::scratch<std::int64_t>({1}).data();
  mock_launch(opsmith::cuda::current_stream(),
              [aside, from = &x(x.size(0) - 1), to = result.data()] { *to = *aside = *from; });
}

std::int64_t first(View<const std::int64_t> x) { return x(0); }

}  // namespace ongpu
