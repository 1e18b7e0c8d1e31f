// As much of cuBLAS as the back end uses.
#include <complex>

#include "machine.h"

namespace {

enum { kSuccess = 0, kNotInitialised = 1, kInvalidValue = 7, kExecutionFailed = 13 };

struct Handle {
  int device;
  void* workspace;
  cudaStream_t stream = nullptr;
};

// Column-major, with the checks of its arguments that cuBLAS documents.
template <class T>
int gemm(const Handle& handle, int transposes_a, int transposes_b, int m, int n, int k, T alpha,
         const T* a, int lda, long long stride_a, const T* b, int ldb, long long stride_b, T beta,
         T* c, int ldc, long long stride_c, int count) {
  if (lda < (transposes_a ? k : m) || ldb < (transposes_b ? n : k) || ldc < m) return kInvalidValue;
  const auto multiply = [=]() mutable {
    for (; count > 0; --count, a += stride_a, b += stride_b, c += stride_c) {
      for (int i = 0; i < m; ++i) {
        for (int j = 0; j < n; ++j) {
          T sum = 0;
          for (int l = 0; l < k; ++l)
            sum += a[transposes_a ? l + i * lda : i + l * lda] *
                   b[transposes_b ? j + l * ldb : l + j * ldb];
          c[i + j * ldc] = alpha * sum + (beta == T(0) ? T(0) : beta * c[i + j * ldc]);
        }
      }
    }
  };
  const cudaError_t status = mock::call_in_context([&](int device) {
    return device == handle.device ? mock::enqueue(device, handle.stream, multiply)
                                   : cudaErrorInvalidResourceHandle;
  });
  return status == cudaSuccess ? kSuccess : kExecutionFailed;
}

}  // namespace

#define MOCK_GEMM(name, T)                                                                   \
  extern "C" int name(Handle* handle, int ta, int tb, int m, int n, int k, const T* alpha,   \
                      const T* a, int lda, long long sa, const T* b, int ldb, long long sb,  \
                      const T* beta, T* c, int ldc, long long sc, int count) {               \
    return gemm(*handle, ta, tb, m, n, k, *alpha, a, lda, sa, b, ldb, sb, *beta, c, ldc, sc, \
                count);                                                                      \
  }
MOCK_GEMM(cublasSgemmStridedBatched, float)
MOCK_GEMM(cublasDgemmStridedBatched, double)
MOCK_GEMM(cublasCgemmStridedBatched, std::complex<float>)
MOCK_GEMM(cublasZgemmStridedBatched, std::complex<double>)

// A handle takes memory on the current device, from no pool.
extern "C" int cublasCreate_v2(Handle** handle) {
  Handle made{};
  if (cudaMalloc(&made.workspace, 1 << 16) || cudaGetDevice(&made.device)) {
    // cuBLAS has a runtime of its own, whose errors no caller sees.
    cudaGetLastError();
    return kNotInitialised;
  }
  return *handle = new Handle(made), kSuccess;
}

extern "C" int cublasDestroy_v2(Handle* handle) {
  if (cudaDeviceSynchronize() || cudaFree(handle->workspace)) cudaGetLastError();
  return delete handle, kSuccess;
}

extern "C" int cublasSetStream_v2(Handle* handle, cudaStream_t stream) {
  return handle->stream = stream, kSuccess;
}
