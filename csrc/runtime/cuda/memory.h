// Memory on the current device, in the order of a stream. It comes from a pool where there is one.
#pragma once

#include "kit/device/cuda.h"

namespace opsmith::cuda {

void* allocate(std::size_t bytes, cudaStream_t stream);
void release(void* data, cudaStream_t stream) noexcept;

// Waits for the current device, and gives the driver back what its pool keeps.
void trim_pool();
// The same for every device that has allocated.
void empty_cache();

}  // namespace opsmith::cuda
