#include "arena.h"

#include <cstdint>

namespace opsmith::detail {

void* Arena::grow(std::size_t count, std::size_t size) {
  constexpr std::size_t kSpare = 8192;
  if (count > PTRDIFF_MAX / 2 / size) throw std::bad_alloc();
  const std::size_t bytes = padded(count * size);
  char* block = static_cast<char*>(::operator new(bytes + kSpare));
  next_ = block + bytes;
  end_ = next_ + kSpare;
  defer([](void* owned) { ::operator delete(owned); }, block);
  return block;
}

void Arena::defer(void (*run)(void*), void* object) {
  Cleanup* cleanup;
  try {
    cleanup = reserve<Cleanup>(1);
  } catch (const std::bad_alloc&) {
    run(object);
    throw;
  }
  cleanups_ = ::new (cleanup) Cleanup{run, object, cleanups_};
}

void Arena::clean_up() {
  // Latest first, so that an object goes before the block that holds it.
  while (cleanups_) {
    const Cleanup cleanup = *cleanups_;
    cleanups_ = cleanup.earlier;
    cleanup.run(cleanup.object);
  }
}

}  // namespace opsmith::detail
