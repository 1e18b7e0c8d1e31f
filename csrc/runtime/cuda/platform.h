// What the portable kernels and functors need to know about the back end that compiles them.
#pragma once

#include <cmath>
#include <complex>

#include "kit/device/cuda.h"

#ifdef __CUDACC__
#include <cuda/std/cmath>
#include <cuda/std/complex>
#define OPSMITH_FUNCTION __host__ __device__ __forceinline__
#else
#define OPSMITH_FUNCTION inline
#endif

#ifdef __CUDA_ARCH__
#define OPSMITH_UNROLL _Pragma("unroll")
#else
#define OPSMITH_UNROLL
#endif

namespace opsmith {

namespace cuda {
inline Device current_device() { return CUDAGuardImpl().get_device(); }
}  // namespace cuda

namespace backend = cuda;
#ifdef __CUDACC__
namespace toolkit = ::cuda::std;
#else
namespace toolkit = std;
#endif

}  // namespace opsmith

#include "complex_maths.h"
