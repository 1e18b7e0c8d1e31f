#include "storage.h"

#include <cstdint>
#include <cstdlib>
#include <new>

#include "error.h"

namespace opsmith::detail {
namespace {

constexpr std::size_t kAlignment = 64;

// Lies at the start of the block whose remainder is its memory.
class CpuStorage final : public Storage {
 public:
  static void operator delete(void* block) { std::free(block); }
};

}  // namespace

Storage::~Storage() = default;

Storage* Storage::allocate(std::size_t bytes) {
  void* block = std::malloc(sizeof(CpuStorage) + kAlignment + bytes);
  if (!block) OPSMITH_RAISE(Memory, "cannot allocate ", bytes, " bytes");
  auto* storage = ::new (block) CpuStorage;
  char* first = reinterpret_cast<char*>(storage + 1);
  storage->begin = first + -reinterpret_cast<std::uintptr_t>(first) % kAlignment;
  storage->end = storage->begin + bytes;
  return storage;
}

}  // namespace opsmith::detail
