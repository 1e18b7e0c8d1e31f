// Changes CUDA's current device, and makes no context on one that is only being gone back to.
//
// `cudaSetDevice` makes a context, which takes memory and fails on a GPU that another process
// holds. Only device 0 can be current without one, in a thread that has no context bound. Going
// back to that state needs no memory of it, so every package in the process sees the same.
#pragma once

#include <cuda_runtime_api.h>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#ifndef OPSMITH_CUDA_DRIVER
#define OPSMITH_CUDA_DRIVER "libcuda.so.1"
#endif

namespace opsmith::detail {

// A failure is cleared, since the next launch would otherwise report it as its own.
inline bool succeeds(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess;
}

// For a parent that started CUDA through another package, which nothing here could notice.
inline const char* advice_for(cudaError_t status) noexcept {
  return status == cudaErrorInitializationError
             ? ". CUDA cannot be used after a fork, once the parent has started it; if this is "
               "such a child, start processes with 'spawn'"
             : "";
}

// What only the driver's API can do. It is not linked, so that a module loads without a driver.
class CudaDriver {
 public:
  // The runtime has loaded the driver once any of its calls has succeeded.
  static const CudaDriver& get() noexcept {
    static const CudaDriver driver;
    return driver;
  }

  // If the driver cannot tell, both say yes, which leads to a plain `cudaSetDevice`.
  bool is_bound() const noexcept {
    void* context = nullptr;
    return !is_complete_ || get_current_(&context) != 0 || context;
  }
  bool has_context(int index) const noexcept {
    int device = 0, is_active = 0;
    unsigned flags = 0;
    return !is_complete_ || get_device_(&device, index) != 0 ||
           get_state_(device, &flags, &is_active) != 0 || is_active;
  }

  void unbind() const noexcept { set_current_(nullptr); }

 private:
  CudaDriver() {
#ifdef _WIN32
    const auto library = GetModuleHandleA("nvcuda.dll");
    const auto symbol = GetProcAddress;
#else
    void* library = dlopen(OPSMITH_CUDA_DRIVER, RTLD_NOW | RTLD_NOLOAD);
    const auto symbol = dlsym;
#endif
    const auto find = [&]<class Function>(Function*& function, const char* name) {
      return (function = reinterpret_cast<Function*>(symbol(library, name))) != nullptr;
    };
    is_complete_ = library && find(get_device_, "cuDeviceGet") &&
                   find(get_state_, "cuDevicePrimaryCtxGetState") &&
                   find(get_current_, "cuCtxGetCurrent") && find(set_current_, "cuCtxSetCurrent");
  }

  int (*get_device_)(int* device, int index) = nullptr;
  int (*get_state_)(int device, unsigned* flags, int* is_active) = nullptr;
  int (*get_current_)(void** context) = nullptr;
  int (*set_current_)(void* context) = nullptr;
  bool is_complete_;
};

inline cudaError_t get_cuda_device(int* index) noexcept {
  const cudaError_t status = cudaGetDevice(index);
  // With no context bound, the runtime may still answer with the device that it set last.
  if (status == cudaSuccess && *index != 0 && !CudaDriver::get().is_bound()) *index = 0;
  return status;
}

inline cudaError_t set_cuda_device(int index) noexcept {
  int current = 0;
  if (const cudaError_t status = cudaGetDevice(&current); status != cudaSuccess) return status;
  return current == index && CudaDriver::get().is_bound() ? cudaSuccess : cudaSetDevice(index);
}

inline void restore_cuda_device(int index) noexcept {
  int current = 0;
  if (!succeeds(get_cuda_device(&current)) || current == index) return;
  if (index == 0 && !CudaDriver::get().has_context(0)) return CudaDriver::get().unbind();
  succeeds(cudaSetDevice(index));
}

}  // namespace opsmith::detail
