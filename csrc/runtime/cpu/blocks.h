// Large pieces of memory. They are kept for reuse, since fresh pages cost more than most kernels.
#pragma once

#include <cstddef>

namespace opsmith::cpu {

struct Memory {
  char* data;
  std::size_t capacity;
};

// Raises MemoryError if there is not enough.
Memory take_memory(std::size_t bytes);
void give_back(Memory memory) noexcept;

}  // namespace opsmith::cpu
