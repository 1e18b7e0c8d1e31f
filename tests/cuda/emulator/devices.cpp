// Devices, their contexts, and each thread's last error.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "machine.h"

using mock::call, mock::devices, mock::kDevices;

namespace {

// The device whose context is bound to the thread. While there is none, CUDA does not promise
// which device the runtime will pick, so here it is the last that was set.
thread_local int bound = -1, last_set = 0;
thread_local cudaError_t last_error = cudaSuccess;

int current() { return bound < 0 ? last_set : bound; }

cudaError_t bind(int device) {
  if (device < 0 || device >= kDevices) return cudaErrorInvalidDevice;
  if (devices[device].is_taken) return cudaErrorDevicesUnavailable;
  devices[device].has_context = true;
  bound = last_set = device;
  return cudaSuccess;
}

}  // namespace

cudaError_t mock::call(const std::function<cudaError_t()>& body) {
  static const pid_t initialised_in = getpid();
  static auto& mutex = *new std::mutex;
  if (getpid() != initialised_in) return last_error = cudaErrorInitializationError;
  const std::lock_guard lock(mutex);
  const cudaError_t status = body();
  if (status != cudaSuccess && status != cudaErrorNotReady) last_error = status;
  return status;
}

cudaError_t mock::call_in_context(const std::function<cudaError_t(int)>& body) {
  return call([&] {
    const cudaError_t status = bind(current());
    return status == cudaSuccess ? body(bound) : status;
  });
}

void mock::abort_with(const char* cause) {
  std::fprintf(stderr, "undefined in CUDA: %s\n", cause);
  std::abort();
}

const char* cudaGetErrorString(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorInitializationError:
      return "initialization error";
    case cudaErrorDevicesUnavailable:
      return "the device is busy or unavailable";
    case cudaErrorInvalidResourceHandle:
      return "invalid resource handle";
    case cudaErrorNotSupported:
      return "operation not supported";
    default:
      return "invalid argument";
  }
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }

cudaError_t cudaGetDeviceCount(int* count) {
  return call([&] { return *count = kDevices, cudaSuccess; });
}

cudaError_t cudaGetDevice(int* device) {
  return call([&] { return *device = current(), cudaSuccess; });
}

cudaError_t cudaSetDevice(int device) {
  return call([&] { return bind(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, int attribute, int device) {
  return call([&] {
    if (attribute != cudaDevAttrMemoryPoolsSupported) return cudaErrorInvalidValue;
    return *value = devices[device].has_pools, cudaSuccess;
  });
}

// The driver's API. A context is the address of its device.
extern "C" {

int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }

int cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* is_active) {
  return call([&] { return *flags = 0, *is_active = devices[device].has_context, cudaSuccess; });
}

int cuCtxGetCurrent(mock::Device** context) {
  return *context = bound < 0 ? nullptr : devices + bound, 0;
}

int cuCtxSetCurrent(mock::Device* context) { return bound = context ? context - devices : -1, 0; }

// These let tests look at a device, and set it up before its first use.
bool mockHasContext(int device) { return devices[device].has_context; }
void mockTakeDevice(int device) { devices[device].is_taken = true; }
void mockRemovePools(int device) { devices[device].has_pools = false; }
void mockSetCapacity(int device, std::size_t bytes) { devices[device].capacity = bytes; }
}
