// As much of the CUDA runtime as the back end uses. Work is done at once, and device memory can be
// touched only within a launch or a copy.
#pragma once

#include <cstddef>

enum cudaError_t {
  cudaSuccess,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidDevice,
  cudaErrorNotReady
};
using cudaStream_t = struct MockStream*;
using cudaEvent_t = struct MockEvent*;
using cudaMemPool_t = struct MockPool*;

enum {
  cudaStreamNonBlocking,
  cudaEventDefault,
  cudaEventDisableTiming,
  cudaMemcpyDefault,
  cudaMemcpyDeviceToHost,
  cudaMemAllocationTypePinned,
  cudaMemLocationTypeDevice,
  cudaMemPoolAttrReleaseThreshold
};

struct cudaMemPoolProps {
  int allocType;
  struct {
    int type, id;
  } location;
};

#pragma GCC visibility push(default)
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t bytes, cudaMemPool_t, cudaStream_t);
cudaError_t cudaFreeAsync(void* data, cudaStream_t);
cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes, int, cudaStream_t);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, int);

// Opens the current device's memory for as long as it lives.
struct MockLaunch {
  MockLaunch();
  ~MockLaunch();
};
#pragma GCC visibility pop

inline const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorMemoryAllocation ? "out of memory" : "failed";
}
inline cudaError_t cudaGetDeviceCount(int* count) { return *count = 2, cudaSuccess; }
inline cudaError_t cudaEventElapsedTime(float* time, cudaEvent_t, cudaEvent_t) {
  return *time = 0, cudaSuccess;
}

#define MOCK_NOTHING(name) \
  inline cudaError_t name(auto...) { return cudaSuccess; }
MOCK_NOTHING(cudaGetLastError)
MOCK_NOTHING(cudaDeviceSynchronize)
MOCK_NOTHING(cudaStreamQuery)
MOCK_NOTHING(cudaStreamSynchronize)
MOCK_NOTHING(cudaStreamWaitEvent)
MOCK_NOTHING(cudaEventCreateWithFlags)
MOCK_NOTHING(cudaEventDestroy)
MOCK_NOTHING(cudaEventRecord)
MOCK_NOTHING(cudaEventQuery)
MOCK_NOTHING(cudaEventSynchronize)
MOCK_NOTHING(cudaMemPoolCreate)
MOCK_NOTHING(cudaMemPoolSetAttribute)
MOCK_NOTHING(cudaMemPoolTrimTo)
