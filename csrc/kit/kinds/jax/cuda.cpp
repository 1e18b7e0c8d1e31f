// XLA's handler for a library's CUDA kernels. XLA has made the device current.
#include "../../device/cuda.h"

#include "../../device/operators.h"
#include "handler.h"

namespace opsmith::bind::xla {
namespace {

void check(const Invocation& invocation, Failure* failure, ErrorKind kind, const char* what) {
  if (!failure) return;
  FailureHolder holder{{sizeof holder}, failure};
  invocation.api->forget_failure(&holder);
  detail::fail(kind, {"XLA has no ", what, " for the kernel"});
}

// XLA's allocator orders the use of memory by the call's stream, so it can go back at once.
class Block {
 public:
  Block(const Invocation* invocation, std::size_t bytes)
      : invocation_(*invocation), request_{{sizeof request_}, invocation->context, bytes, 256} {
    check(invocation_, invocation_.api->allocate(&request_), ErrorKind::Memory, "memory");
  }

  Block(const Block&) = delete;

  ~Block() {
    ReleaseRequest request{{sizeof request}, request_.context, request_.bytes, request_.data};
    FailureHolder holder{{sizeof holder}, invocation_.api->release(&request)};
    if (holder.failure) invocation_.api->forget_failure(&holder);
  }

  void* data() const { return request_.data; }

 private:
  const Invocation& invocation_;
  MemoryRequest request_;
};

class XlaScratch final : public detail::DeviceScratch {
 public:
  XlaScratch(detail::Arena& arena, const Invocation& invocation, Device device)
      : arena_(arena), invocation_(invocation), device_(device) {}

  const Tensor& allocate(Ints shape, DType dtype) override {
    const std::size_t bytes = detail::checked_numel(shape, dtype) * itemsize(dtype);
    void* data = bytes ? arena_.make<Block>(&invocation_, bytes)->data() : nullptr;
    return *arena_.keep(tensor_at(data, shape, dtype, device_));
  }

 private:
  detail::Arena& arena_;
  const Invocation& invocation_;
  Device device_;
};

Device current_gpu() { return CUDAGuardImpl().get_device(); }

void run_on_gpu(detail::Frame& frame, const Invocation& invocation) {
  StreamRequest request{{sizeof request}, invocation.context};
  check(invocation, invocation.api->get_stream(&request), ErrorKind::Runtime, "stream");
  const Device gpu = current_gpu();
  const CUDAStreamGuard guard(Stream(gpu, request.stream));
  XlaScratch scratch(frame.arena, invocation, gpu);
  device::cuda_operator(frame.op->name).run(frame);
  cuda::check(cudaGetLastError());
}

[[maybe_unused]] const bool is_offered =
    (on_cuda = [](const Invocation* call) { return handle(*call, {current_gpu, run_on_gpu}); });

}  // namespace
}  // namespace opsmith::bind::xla
