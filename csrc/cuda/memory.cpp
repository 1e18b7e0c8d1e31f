// Also lets the portable kernels allocate, copy and read tensors within this library.
#include "memory.h"

#include <mutex>

#include "layout.h"

namespace opsmith::cuda {
namespace {

// The pool is the runtime's own, so that its setting touches no other library. It keeps what is
// released, where the default one would give that back to the driver at each synchronisation.
cudaMemPool_t current_pool() {
  static std::once_flag flags[INT8_MAX + 1];
  static cudaMemPool_t pools[INT8_MAX + 1];
  const int index = current_device().index;
  std::call_once(flags[index], [index] {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, index};
    check(cudaMemPoolCreate(&pools[index], &properties));
    std::uint64_t kept = UINT64_MAX;
    check(cudaMemPoolSetAttribute(pools[index], cudaMemPoolAttrReleaseThreshold, &kept));
  });
  return pools[index];
}

class Temporary final : public detail::Storage {
 public:
  explicit Temporary(std::size_t bytes) {
    if (bytes) begin = static_cast<char*>(cuda::allocate(bytes, stream_)), end = begin + bytes;
  }
  ~Temporary() override {
    if (begin) cuda::release(begin, stream_);
  }

 private:
  const cudaStream_t stream_ = current_stream();
};

const auto copy_on_cpu = detail::copier;

void copy_tensor(const Tensor& target, const Tensor& source) {
  if (!detail::place_of(target).is_cpu())
    return copy(detail::output(target), detail::operand(source, source.dtype()));
  if (detail::place_of(source).is_cpu()) return copy_on_cpu(target, source);
  OPSMITH_CHECK(source.numel() == 1 && source.dtype() == target.dtype(),
                "a kernel can read only one element back");
  check(cudaMemcpyAsync(detail::writable_data(target), detail::impl(source).data(),
                        itemsize(source.dtype()), cudaMemcpyDeviceToHost, current_stream()));
  check(cudaStreamSynchronize(current_stream()));
}

[[maybe_unused]] const auto installed_copier = detail::copier = copy_tensor;
[[maybe_unused]] const auto installed_allocator = detail::Storage::allocate_on =
    [](Device, std::size_t bytes) -> detail::Storage* { return new Temporary(bytes); };

}  // namespace

void* allocate(std::size_t bytes, cudaStream_t stream) {
  void* data = nullptr;
  if (cudaMallocFromPoolAsync(&data, bytes, current_pool(), stream) == cudaSuccess) return data;
  // Memory that other streams have released is free only once they have come that far.
  cudaGetLastError();
  check(cudaDeviceSynchronize());
  check(cudaMemPoolTrimTo(current_pool(), 0));
  check(cudaMallocFromPoolAsync(&data, bytes, current_pool(), stream));
  return data;
}

}  // namespace opsmith::cuda
