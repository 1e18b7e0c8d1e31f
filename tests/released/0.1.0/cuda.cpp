// What <opsmith/cuda.h> adds. It is only compiled.
#include <opsmith/cuda.h>

using namespace opsmith;

cudaStream_t use_cuda_guards(Device device, std::span<const Stream> streams) {
  const CUDAGuard guard(device);
  const InlineDeviceGuard<CUDAGuardImpl> spelt_out(device);
  const CUDAStreamGuard stream(streams[0]);
  const OptionalCUDAGuard maybe_device(device);
  const OptionalCUDAStreamGuard maybe_stream(streams[0]);
  const CUDAMultiStreamGuard several(streams);
  cuda::check(cudaSuccess);
  return cuda::current_stream();
}
