// The extension of a library with CUDA kernels. It runs them on the stream of the package whose
// arrays it was given.
#include "../bind/arrays.h"
#include "../bind/extension.h"
#include "boxing.h"
#include "cuda.h"
#include "placing.h"
#include "unboxing.h"

namespace opsmith::device {
namespace {

class CudaLibrary final : public bind::Extension {
  Device device_of_import(Device device) const override {
    return device.type == DeviceType::CUDA ? device : Extension::device_of_import(device);
  }

  void place(bind::Call& call) const override {
    if (!(call.binding->flags & bind::kSharesDevice)) return;
    const Device device = call.place.device = common_device(call);
    if (!call.place.is_cpu())
      call.arena.make<CUDAStreamGuard>(Stream(device, call.kind->current_stream(device)));
  }

  void run_on_device(bind::Call& call) const override {
    const std::span<const OpsmithValue> values = box_call(call, nullptr, nullptr);
    run_cuda_kernel({call.op->name, values.data(), values.size(), call.dtypes,
                     call.op->groups.size(), call.place.device.index, cuda::current_stream()});
    cuda::check(cudaGetLastError());
  }
};

constinit CudaLibrary cuda_library;
[[maybe_unused]] const bool is_installed = bind::install(cuda_library);

}  // namespace
}  // namespace opsmith::device
