// The state that the mock's files share. Only code within `call` may touch it.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cuda_runtime_api.h"

namespace mock {

inline constexpr int kDevices = 2;

struct Device {
  bool has_context = false;
  bool is_taken = false;  // By another process, so that no context can be made.
  bool has_pools = true;
  std::size_t capacity = 1 << 30, used = 0;
};

inline Device devices[kDevices];

// Runs the body of an API function under the lock. It fails in a child of fork, and a failure
// becomes the thread's last error.
cudaError_t call(const std::function<cudaError_t()>& body);

// The same for a function that needs a context, which it makes if the thread has none.
cudaError_t call_in_context(const std::function<cudaError_t(int device)>& body);

// For a call whose effect CUDA leaves undefined.
[[noreturn]] void abort_with(const char* cause);

// Puts work on a stream of the device. It fails if the stream is of another.
cudaError_t enqueue(int device, cudaStream_t stream, std::function<void()> work);
void finish_all(int device);

// Opens one device's memory and closes the others'. With -1 it closes all.
void open_memory(int device);

}  // namespace mock
