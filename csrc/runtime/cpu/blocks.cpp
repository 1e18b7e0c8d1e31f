#include "blocks.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "base/fork_safe_mutex.h"
#include "kit/core/error.h"

namespace opsmith::cpu {
namespace {

constexpr std::size_t kLeastCached = 16 << 10;
constexpr std::size_t kMostIdleBytes = 512 << 20;
constexpr std::size_t kMostIdleBlocks = 64;
constexpr std::size_t kPage = 4 << 10, kHugePage = 2 << 20;

// The oldest come first. It has no destructor, since tensors may outlive the static objects.
struct Idle {
  Memory blocks[kMostIdleBlocks];
  std::size_t count, bytes;

  Memory remove(std::size_t at) {
    const Memory memory = blocks[at];
    std::copy(blocks + at + 1, blocks + count--, blocks + at);
    bytes -= memory.capacity;
    return memory;
  }
} idle;

// Operands at the same place within their pages keep loads from waiting on unrelated stores.
char* allocate(std::size_t capacity) {
  const std::size_t alignment = capacity >= kHugePage      ? kHugePage
                                : capacity >= kLeastCached ? kPage
                                                           : 64;
  void* data = nullptr;
  if (posix_memalign(&data, alignment, capacity) != 0) return nullptr;
#ifdef MADV_HUGEPAGE
  if (capacity >= kHugePage) madvise(data, capacity, MADV_HUGEPAGE);
#endif
  return static_cast<char*>(data);
}

}  // namespace

Memory take_memory(std::size_t bytes) {
  std::size_t capacity = bytes;
  if (bytes >= kLeastCached && bytes <= kMostIdleBytes) {
    // Eight sizes to each doubling.
    const std::size_t unit = std::bit_floor(bytes) / 8;
    capacity = (bytes + unit - 1) / unit * unit;
    const std::lock_guard lock(fork_safe_mutex<Idle>());
    for (std::size_t at = idle.count; at-- > 0;) {
      if (idle.blocks[at].capacity == capacity) return idle.remove(at);
    }
  }
  char* data = allocate(capacity);
  if (!data) {
    const std::lock_guard lock(fork_safe_mutex<Idle>());
    while (idle.count) std::free(idle.remove(idle.count - 1).data);
    data = allocate(capacity);
  }
  if (!data) OPSMITH_RAISE(Memory, "cannot allocate ", bytes, " bytes");
  return {data, capacity};
}

void give_back(Memory memory) noexcept {
  if (memory.capacity < kLeastCached || memory.capacity > kMostIdleBytes)
    return std::free(memory.data);
  const std::lock_guard lock(fork_safe_mutex<Idle>());
  while (idle.count == kMostIdleBlocks || idle.bytes + memory.capacity > kMostIdleBytes)
    std::free(idle.remove(0).data);
  idle.blocks[idle.count++] = memory;
  idle.bytes += memory.capacity;
}

}  // namespace opsmith::cpu
