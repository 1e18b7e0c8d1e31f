#include "storage.h"

#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

#include "error.h"

namespace opsmith::detail {
namespace {

constexpr std::size_t kAlignment = 64;

// Lies at the start of the block whose remainder is its memory.
class CpuStorage final : public Storage {
 public:
  static void operator delete(void* block) { std::free(block); }
};

Storage* allocate_with_malloc(std::size_t bytes) {
  void* block = std::malloc(sizeof(CpuStorage) + kAlignment + bytes);
  if (!block) OPSMITH_RAISE(Memory, "cannot allocate ", bytes, " bytes");
  auto* storage = ::new (block) CpuStorage;
  char* first = reinterpret_cast<char*>(storage + 1);
  storage->begin = first + -reinterpret_cast<std::uintptr_t>(first) % kAlignment;
  storage->end = storage->begin + bytes;
  return storage;
}

}  // namespace

Storage::~Storage() = default;

// Deleting one storage may free a foreign array that borrows from another, and so on for longer
// than the stack is deep. Past a few levels, the outermost deletion takes over the rest.
void Storage::drop() {
  constexpr int kDeepest = 16;
  static thread_local struct {
    int depth;
    Storage* waiting;
  } thread;
  if (!release(references)) return;
  if (!borrows) return delete this;
  auto& [depth, waiting] = thread;
  if (depth == kDeepest) {
    next_to_delete_ = std::exchange(waiting, this);
    return;
  }
  ++depth;
  delete this;
  while (depth == 1 && waiting) {
    Storage* storage = waiting;
    waiting = storage->next_to_delete_;
    delete storage;
  }
  --depth;
}

Storage* (*Storage::allocate)(std::size_t) = allocate_with_malloc;

Lease::Lease(Storage* storage, bool writes) : storage_(storage), writes_(writes) {
  if (writes) {
    storage->prepare_to_write();
    __atomic_fetch_add(&storage->writing_leases, 1, __ATOMIC_SEQ_CST);
  }
  __atomic_fetch_add(&storage->leases, 1, __ATOMIC_SEQ_CST);
}

Lease::~Lease() {
  if (writes_) __atomic_fetch_sub(&storage_->writing_leases, 1, __ATOMIC_SEQ_CST);
  const bool is_last = __atomic_sub_fetch(&storage_->leases, 1, __ATOMIC_SEQ_CST) == 0;
  if (is_last && __atomic_load_n(&storage_->has_moved, __ATOMIC_SEQ_CST)) storage_->settle();
}

}  // namespace opsmith::detail
