// Also lets the portable kernels allocate, copy and read tensors within this library.
#include "memory.h"

#include <atomic>
#include <mutex>

#include "kit/core/host.h"
#include "layout.h"

namespace opsmith::cuda {
namespace {

std::atomic<cudaMemPool_t> pools[INT8_MAX + 1];

// The pool is the runtime's own, so that its setting touches no other library. It keeps what is
// released, where the default one would give that back to the driver at each synchronisation.
// Null on a device that cannot have one.
cudaMemPool_t current_pool() {
  static std::mutex mutex;
  static std::atomic<bool> is_known[INT8_MAX + 1];
  const int index = current_device().index;
  if (is_known[index]) return pools[index];
  const std::lock_guard lock(mutex);
  int has_pools = 0;
  check(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, index));
  if (has_pools && !pools[index]) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, index};
    cudaMemPool_t pool;
    check(cudaMemPoolCreate(&pool, &properties));
    std::uint64_t kept = UINT64_MAX;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
    pools[index] = pool;
  }
  is_known[index] = true;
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

class CudaHost final : public detail::Host {
  detail::Storage* allocate(Device device, std::size_t bytes) const override {
    return device.type == DeviceType::CPU ? Host::allocate(device, bytes) : new Temporary(bytes);
  }

  void copy(const Tensor& target, const Tensor& source) const override {
    if (!detail::place_of(target).is_cpu())
      return cuda::copy(detail::output(target), detail::operand(source, source.dtype()));
    if (detail::place_of(source).is_cpu()) return Host::copy(target, source);
    OPSMITH_CHECK(source.numel() == 1 && source.dtype() == target.dtype(),
                  "a kernel can read only one element back");
    check(cudaMemcpyAsync(detail::writable_data(target), detail::impl(source).data(),
                          itemsize(source.dtype()), cudaMemcpyDeviceToHost, current_stream()));
    check(cudaStreamSynchronize(current_stream()));
  }
};

constexpr CudaHost cuda_host;
[[maybe_unused]] const detail::Host* const installed = detail::host = &cuda_host;

}  // namespace

void* allocate(std::size_t bytes, cudaStream_t stream) {
  void* data = nullptr;
  const cudaMemPool_t pool = current_pool();
  if (!pool) {
    check(cudaMalloc(&data, bytes));
  } else if (!detail::succeeds(cudaMallocFromPoolAsync(&data, bytes, pool, stream))) {
    trim_pool();
    check(cudaMallocFromPoolAsync(&data, bytes, pool, stream));
  }
  return data;
}

void release(void* data, cudaStream_t stream) noexcept {
  int index = 0;
  if (!detail::succeeds(detail::get_cuda_device(&index))) return;
  if (pools[index]) {
    detail::succeeds(cudaFreeAsync(data, stream));
  } else if (detail::succeeds(cudaStreamSynchronize(stream))) {
    // It knows no stream, and CUDA does not promise that it waits.
    detail::succeeds(cudaFree(data));
  }
}

void trim_pool() {
  const cudaMemPool_t pool = pools[current_device().index];
  if (!pool) return;
  // Memory that streams have released is free only once they have come that far.
  check(cudaDeviceSynchronize());
  check(cudaMemPoolTrimTo(pool, 0));
}

void empty_cache() {
  for (int index = 0; index <= INT8_MAX; ++index) {
    if (!pools[index]) continue;
    const CUDAGuard guard({DeviceType::CUDA, static_cast<std::int8_t>(index)});
    trim_pool();
  }
}

}  // namespace opsmith::cuda
