#include "host.h"

#include <cstdlib>
#include <new>

#include "loops.h"

namespace opsmith::detail {
namespace {

constexpr std::size_t kAlignment = 64;

// Lies at the start of the block whose remainder is its memory.
class CpuStorage final : public Storage {
 public:
  static void operator delete(void* block) { std::free(block); }
};

constexpr struct : Host {
} plain_host;

}  // namespace

constinit const Host* host = &plain_host;

Storage* Host::allocate(Device, std::size_t bytes) const {
  void* block = std::malloc(sizeof(CpuStorage) + kAlignment + bytes);
  if (!block) OPSMITH_RAISE(Memory, "cannot allocate ", bytes, " bytes");
  auto* storage = ::new (block) CpuStorage;
  char* first = reinterpret_cast<char*>(storage + 1);
  storage->begin = first + -reinterpret_cast<std::uintptr_t>(first) % kAlignment;
  storage->end = storage->begin + bytes;
  return storage;
}

void Host::copy(const Tensor& target, const Tensor& source) const { copy_on_cpu(target, source); }

std::string Host::describe_stack() const { return {}; }

}  // namespace opsmith::detail
