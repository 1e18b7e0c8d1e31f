// Memory, pools and copies. Memory that is new or freed has every bit set, which is NaN as a float.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <utility>

#include "machine.h"

using mock::call_in_context, mock::devices;

// `cached` bytes are free, but count as used on the device until the pool is trimmed.
struct MockPool {
  int device;
  std::size_t threshold = 0, cached = 0;
};

namespace {

constexpr int kPoison = 0xFF, kHost = -2;

// Pinned and managed memory have the device kHost, and are always open.
struct Block {
  std::size_t bytes;
  int device;
  MockPool* pool;
  bool is_freed = false;  // The host has asked for that, and a stream may not have come so far.
};

auto& blocks = *new std::map<char*, Block>;
int opened = -1;

void* map_block(std::size_t bytes, int device, MockPool* pool = nullptr) {
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::memset(data, kPoison, bytes);
  if (device != kHost) mprotect(data, bytes, PROT_NONE);
  blocks[static_cast<char*>(data)] = {bytes, device, pool};
  return data;
}

// The latest blocks stay mapped, so that work which comes too late reads poison.
void poison(char* data) {
  static auto& quarantine = *new std::deque<std::pair<char*, std::size_t>>;
  static std::size_t held = 0;
  const std::size_t bytes = blocks.extract(data).mapped().bytes;
  mprotect(data, bytes, PROT_READ | PROT_WRITE);
  std::memset(data, kPoison, bytes);
  quarantine.emplace_back(data, bytes), held += bytes;
  for (; quarantine.size() > 1024 || held > 1 << 26; quarantine.pop_front()) {
    munmap(quarantine.front().first, quarantine.front().second);
    held -= quarantine.front().second;
  }
}

Block& block_to_free(void* data) {
  const auto found = blocks.find(static_cast<char*>(data));
  if (found == blocks.end() || std::exchange(found->second.is_freed, true))
    mock::abort_with("memory was freed that is not allocated");
  return found->second;
}

bool is_pageable(const void* address) {
  auto next = blocks.upper_bound(static_cast<char*>(const_cast<void*>(address)));
  return next == blocks.begin() || (--next, address >= next->first + next->second.bytes);
}

bool reserve(int device, std::size_t bytes) {
  if (bytes > devices[device].capacity - devices[device].used) return false;
  return devices[device].used += bytes, true;
}

void trim(MockPool& pool, std::size_t kept) {
  const std::size_t released = pool.cached - std::min(pool.cached, kept);
  pool.cached -= released, devices[pool.device].used -= released;
}

}  // namespace

void mock::open_memory(int device) {
  if (device == opened) return;
  for (const auto& [data, block] : blocks) {
    if (block.device == opened) mprotect(data, block.bytes, PROT_NONE);
    if (block.device == device) mprotect(data, block.bytes, PROT_READ | PROT_WRITE);
  }
  opened = device;
}

cudaError_t cudaMalloc(void** data, std::size_t bytes) {
  return call_in_context([&](int device) {
    if (!reserve(device, bytes)) return cudaErrorMemoryAllocation;
    return *data = map_block(bytes, device), cudaSuccess;
  });
}

cudaError_t cudaMallocHost(void** data, std::size_t bytes) {
  return call_in_context([&](int) { return *data = map_block(bytes, kHost), cudaSuccess; });
}

cudaError_t cudaMallocManaged(void** data, std::size_t bytes, unsigned) {
  return cudaMallocHost(data, bytes);
}

// CUDA only says that this may wait for the device, so here it does not.
cudaError_t cudaFree(void* data) {
  return call_in_context([&](int) {
    const Block& block = block_to_free(data);
    if (block.device != kHost) devices[block.device].used -= block.bytes;
    return poison(static_cast<char*>(data)), cudaSuccess;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  return call_in_context([&](int device) {
    *total = devices[device].capacity, *available = *total - devices[device].used;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call_in_context([&](int) {
    if (!devices[properties->location.id].has_pools) return cudaErrorNotSupported;
    return *pool = new MockPool{properties->location.id}, cudaSuccess;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, int attribute, void* value) {
  return call_in_context([&](int) {
    if (attribute != cudaMemPoolAttrReleaseThreshold) return cudaErrorInvalidValue;
    return pool->threshold = *static_cast<std::size_t*>(value), cudaSuccess;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t kept) {
  return call_in_context([&](int) { return trim(*pool, kept), cudaSuccess; });
}

// Whatever another stream writes before this one has come so far is lost.
cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return call_in_context([&](int device) {
    const std::size_t reused = std::min(bytes, pool->cached);
    if (!reserve(pool->device, bytes - reused)) return cudaErrorMemoryAllocation;
    pool->cached -= reused;
    void* block = *data = map_block(bytes, pool->device, pool);
    return mock::enqueue(device, stream, [=] { std::memset(block, kPoison, bytes); });
  });
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  return call_in_context([&](int device) {
    if (!devices[device].has_pools) return cudaErrorNotSupported;
    return mock::enqueue(device, stream, [data, block = block_to_free(data)] {
      poison(static_cast<char*>(data));
      block.pool->cached += block.bytes;
      trim(*block.pool, block.pool->threshold);
    });
  });
}

// A pageable source is staged before the call returns. All else waits for the stream.
cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes, int,
                            cudaStream_t stream) {
  return call_in_context([&](int device) {
    if (!is_pageable(source))
      return mock::enqueue(device, stream, [=] { std::memmove(target, source, bytes); });
    const auto* first = static_cast<const char*>(source);
    return mock::enqueue(device, stream, [target, staged = std::vector(first, first + bytes)] {
      std::memcpy(target, staged.data(), staged.size());
    });
  });
}
