// The guards' implementation over the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include "contexts.h"
#include "guards.h"

namespace opsmith {
namespace cuda {

// Raises MemoryError or RuntimeError unless the call succeeded.
inline void check(cudaError_t status) {
  if (detail::succeeds(status)) return;
  detail::fail(status == cudaErrorMemoryAllocation ? ErrorKind::Memory : ErrorKind::Runtime,
               {"CUDA: ", cudaGetErrorString(status), detail::advice_for(status)});
}

// CUDA keeps a current device for each thread, but no current stream.
inline cudaStream_t& current_stream_of(Device device) {
  static thread_local cudaStream_t streams[INT8_MAX + 1] = {};
  return streams[device.index & INT8_MAX];
}

}  // namespace cuda

class CUDAGuardImpl final : public DeviceGuardImplInterface {
 public:
  constexpr CUDAGuardImpl() = default;
  explicit CUDAGuardImpl(DeviceType type) {
    OPSMITH_CHECK(type == DeviceType::CUDA, "a CUDA guard cannot guard ", Device{type});
  }

  DeviceType type() const override { return DeviceType::CUDA; }

  int device_count() const override {
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); !detail::succeeds(status)) {
      OPSMITH_RAISE(Runtime, "no GPU can be used; CUDA says: ", cudaGetErrorString(status),
                    detail::advice_for(status));
    }
    return count;
  }

  Device get_device() const override {
    int index = 0;
    cuda::check(detail::get_cuda_device(&index));
    return {DeviceType::CUDA, static_cast<std::int8_t>(index)};
  }

  // Setting a device makes a context on it, and restoring one does not.
  void set_device(Device device) const override {
    cuda::check(detail::set_cuda_device(device.index));
  }
  void restore_device(Device device) const noexcept override {
    detail::restore_cuda_device(device.index);
  }

  Stream get_stream(Device device) const noexcept override {
    return Stream(device, cuda::current_stream_of(device));
  }
  void set_stream(Stream stream) const noexcept override {
    cuda::current_stream_of(stream.device()) = raw(stream);
  }

  Stream create_stream() const override {
    cudaStream_t stream;
    cuda::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return Stream(get_device(), stream);
  }

  bool query_stream(Stream stream) const override { return is_done(cudaStreamQuery(raw(stream))); }
  void synchronize_stream(Stream stream) const override {
    cuda::check(cudaStreamSynchronize(raw(stream)));
  }
  void synchronize_device() const override { cuda::check(cudaDeviceSynchronize()); }

  void* create_event(bool is_timed) const override {
    cudaEvent_t event;
    cuda::check(
        cudaEventCreateWithFlags(&event, is_timed ? cudaEventDefault : cudaEventDisableTiming));
    return event;
  }

  void destroy_event(void* event) const noexcept override {
    detail::succeeds(cudaEventDestroy(raw(event)));
  }
  void record_event(void* event, Stream stream) const override {
    cuda::check(cudaEventRecord(raw(event), raw(stream)));
  }
  void wait_for_event(void* event, Stream stream) const override {
    cuda::check(cudaStreamWaitEvent(raw(stream), raw(event), 0));
  }
  bool query_event(void* event) const override { return is_done(cudaEventQuery(raw(event))); }
  void synchronize_event(void* event) const override {
    cuda::check(cudaEventSynchronize(raw(event)));
  }

  double elapsed_milliseconds(void* start, void* end) const override {
    float time = 0;
    cuda::check(cudaEventElapsedTime(&time, raw(start), raw(end)));
    return time;
  }

 private:
  static cudaStream_t raw(Stream stream) { return static_cast<cudaStream_t>(stream.handle()); }
  static cudaEvent_t raw(void* event) { return static_cast<cudaEvent_t>(event); }

  static bool is_done(cudaError_t status) {
    status == cudaErrorNotReady ? void(cudaGetLastError()) : cuda::check(status);
    return status == cudaSuccess;
  }
};

// The class is final, so these make no virtual call. A CUDAGuard leaves streams alone.
using CUDAGuard = InlineDeviceGuard<CUDAGuardImpl>;
using CUDAStreamGuard = InlineStreamGuard<CUDAGuardImpl>;
using OptionalCUDAGuard = InlineOptionalDeviceGuard<CUDAGuardImpl>;
using OptionalCUDAStreamGuard = InlineOptionalStreamGuard<CUDAGuardImpl>;
using CUDAMultiStreamGuard = InlineMultiStreamGuard<CUDAGuardImpl>;

namespace cuda {

// The stream on which a kernel is to launch. It binds the current device's context, if the thread
// has none, so that the launch goes there.
inline cudaStream_t current_stream() {
  const Device device = CUDAGuardImpl().get_device();
  if (!detail::CudaDriver::get().is_bound()) CUDAGuardImpl().set_device(device);
  return current_stream_of(device);
}

// An element of the GPU's memory, once the current stream has come this far. It waits for that.
template <class T>
std::remove_const_t<T> read(T* element) {
  std::remove_const_t<T> value;
  const cudaStream_t stream = current_stream();
  check(cudaMemcpyAsync(&value, element, sizeof value, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  return value;
}

}  // namespace cuda

namespace detail {
inline constexpr CUDAGuardImpl cuda_guard_impl;
inline const bool has_cuda_guard_impl = (register_guard_impl(cuda_guard_impl), true);
}  // namespace detail

}  // namespace opsmith
