// Memory from the current device's pool, in the order of a stream.
#pragma once

#include "device/cuda.h"

namespace opsmith::cuda {

void* allocate(std::size_t bytes, cudaStream_t stream);
inline void release(void* data, cudaStream_t stream) noexcept { cudaFreeAsync(data, stream); }

}  // namespace opsmith::cuda
