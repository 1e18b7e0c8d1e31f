#include <sys/mman.h>

#include <complex>
#include <cstring>
#include <map>
#include <mutex>

#include "cuda_runtime_api.h"

namespace {

struct Block {
  std::size_t bytes;
  int device;
};

thread_local int current_device = 0;
std::mutex mutex;
auto& blocks = *new std::map<void*, Block>;

void protect(int access) {
  for (const auto& [data, block] : blocks) {
    if (block.device == current_device) mprotect(data, block.bytes, access);
  }
}

// Column-major, with the checks of its arguments that cuBLAS documents.
template <class T>
int gemm(int transposes_a, int transposes_b, int m, int n, int k, const T* alpha, const T* a,
         int lda, long long stride_a, const T* b, int ldb, long long stride_b, const T* beta, T* c,
         int ldc, long long stride_c, int count) {
  if (lda < (transposes_a ? k : m) || ldb < (transposes_b ? n : k) || ldc < m) return 7;
  const MockLaunch open;
  for (; count > 0; --count, a += stride_a, b += stride_b, c += stride_c) {
    for (int i = 0; i < m; ++i) {
      for (int j = 0; j < n; ++j) {
        T sum = 0;
        for (int l = 0; l < k; ++l)
          sum += a[transposes_a ? l + i * lda : i + l * lda] *
                 b[transposes_b ? j + l * ldb : l + j * ldb];
        c[i + j * ldc] = *alpha * sum + (*beta == T(0) ? T(0) : *beta * c[i + j * ldc]);
      }
    }
  }
  return 0;
}

}  // namespace

MockLaunch::MockLaunch() { mutex.lock(), protect(PROT_READ | PROT_WRITE); }
MockLaunch::~MockLaunch() { protect(PROT_NONE), mutex.unlock(); }

cudaError_t cudaGetDevice(int* device) { return *device = current_device, cudaSuccess; }
cudaError_t cudaSetDevice(int device) {
  return device < 2 ? (current_device = device, cudaSuccess) : cudaErrorInvalidDevice;
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, int) {
  return *stream = reinterpret_cast<cudaStream_t>(new char), cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t bytes, cudaMemPool_t, cudaStream_t) {
  if (bytes > 1 << 30) return cudaErrorMemoryAllocation;
  *data = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::lock_guard lock(mutex);
  blocks[*data] = {bytes, current_device};
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t) {
  const std::lock_guard lock(mutex);
  munmap(data, blocks.at(data).bytes);
  blocks.erase(data);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes, int,
                            cudaStream_t) {
  const MockLaunch open;
  std::memmove(target, source, bytes);
  return cudaSuccess;
}

#define MOCK_GEMM(name, T)                                                                     \
  extern "C" int name(void*, int ta, int tb, int m, int n, int k, const T* alpha, const T* a,  \
                      int lda, long long sa, const T* b, int ldb, long long sb, const T* beta, \
                      T* c, int ldc, long long sc, int count) {                                \
    return gemm(ta, tb, m, n, k, alpha, a, lda, sa, b, ldb, sb, beta, c, ldc, sc, count);      \
  }
MOCK_GEMM(cublasSgemmStridedBatched, float)
MOCK_GEMM(cublasDgemmStridedBatched, double)
MOCK_GEMM(cublasCgemmStridedBatched, std::complex<float>)
MOCK_GEMM(cublasZgemmStridedBatched, std::complex<double>)

extern "C" int cublasCreate_v2(void** handle) { return *handle = &mutex, 0; }
extern "C" int cublasDestroy_v2(void*) { return 0; }
extern "C" int cublasSetStream_v2(void*, cudaStream_t) { return 0; }
