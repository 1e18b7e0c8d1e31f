// What XLA calls, on a thread of its own and without Python. One handler serves every operator.
#pragma once

#include "../../core/operator.h"
#include "ffi.h"

namespace opsmith::bind::xla {

// Where a handler's memory lies, and how it runs a kernel there.
struct Platform {
  Device (*device)();
  void (*run)(detail::Frame& frame, const Invocation& invocation);
};

Failure* handle(const Invocation& invocation, const Platform& platform);

Handler on_cpu;
// Null in a library without CUDA kernels.
extern Handler* on_cuda;

// A tensor over XLA's memory.
Tensor tensor_at(void* data, Ints shape, DType dtype, Device device, bool is_read_only = false);

}  // namespace opsmith::bind::xla
