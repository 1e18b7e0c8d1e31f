// As much of the CUDA runtime as the back end and its tests use, with CUDA's own numbers.
//
// Work runs as late as CUDA's rules allow: only once the host waits for it, or for something that
// comes after it. A device's memory can be touched only by work on that device.
#pragma once

#include <cstddef>

// The mock also stands in for these two, under its own name, since torch may load the real ones.
#define OPSMITH_CUBLAS "libmock.so"
#define OPSMITH_CUDA_DRIVER "libmock.so"

enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorDevicesUnavailable = 46,
  cudaErrorInvalidDevice = 101,
  cudaErrorInvalidResourceHandle = 400,
  cudaErrorNotReady = 600,
  cudaErrorNotSupported = 801
};
using cudaStream_t = struct MockStream*;
using cudaEvent_t = struct MockEvent*;
using cudaMemPool_t = struct MockPool*;

enum { cudaStreamDefault, cudaStreamNonBlocking };
enum { cudaEventDefault = 0, cudaEventDisableTiming = 2 };
enum { cudaMemcpyDeviceToHost = 2, cudaMemcpyDefault = 4 };
enum { cudaMemAllocationTypePinned = 1, cudaMemLocationTypeDevice = 1 };
enum { cudaMemPoolAttrReleaseThreshold = 4, cudaDevAttrMemoryPoolsSupported = 115 };

struct cudaMemPoolProps {
  int allocType;
  struct {
    int type, id;
  } location;
};

#pragma GCC visibility push(default)
extern "C" {
const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetAttribute(int* value, int attribute, int device);
cudaError_t cudaDeviceSynchronize();

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* time, cudaEvent_t start, cudaEvent_t end);

cudaError_t cudaMalloc(void** data, std::size_t bytes);
cudaError_t cudaMallocHost(void** data, std::size_t bytes);
cudaError_t cudaMallocManaged(void** data, std::size_t bytes, unsigned flags);
cudaError_t cudaFree(void* data);
cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total);
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, int attribute, void* value);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t kept);
cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream);
cudaError_t cudaFreeAsync(void* data, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes, int kind,
                            cudaStream_t stream);

cudaError_t mockLaunch(void (*kernel)(const void*), const void* parameters, std::size_t bytes,
                       cudaStream_t stream);
}
#pragma GCC visibility pop

// Stands for `<<<...>>>`. The kernel is copied as bytes, as parameters are on their way to a GPU,
// and a failure shows only as the last error.
template <class Kernel>
void mock_launch(cudaStream_t stream, const Kernel& kernel) {
  mockLaunch([](const void* copy) { (*static_cast<const Kernel*>(copy))(); }, &kernel,
             sizeof(kernel), stream);
}
