// The extension of a library with CUDA kernels. It runs them on the stream of the package whose
// arrays it was given.
#include "../bind/compute.h"
#include "cuda.h"
#include "operators.h"
#include "placing.h"

namespace opsmith::device {
namespace {

// The package's allocator orders the use of memory by its current stream, which is the kernel's.
class PackageScratch final : public detail::DeviceScratch {
 public:
  explicit PackageScratch(bind::Call& call) : call_(call) {}

  const Tensor& allocate(Ints shape, DType dtype) override {
    const Tensor* tensor;
    call_.scope->with_gil([&] { tensor = &new_array(call_, shape, dtype).tensor; });
    return *tensor;
  }

 private:
  bind::Call& call_;
};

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
    PackageScratch scratch(call);
    cuda_operator(call.op->name).run(call);
    cuda::check(cudaGetLastError());
  }
};

constinit CudaLibrary cuda_library;
[[maybe_unused]] const bool is_installed = bind::install(cuda_library);

}  // namespace
}  // namespace opsmith::device
