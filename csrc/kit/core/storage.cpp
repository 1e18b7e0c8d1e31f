#include "storage.h"

#include <utility>

namespace opsmith::detail {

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

}  // namespace opsmith::detail
