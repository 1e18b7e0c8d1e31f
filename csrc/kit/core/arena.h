#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace opsmith::detail {

// Memory that lives for one call. A small call needs no allocation, and generated code no cleanup.
class Arena {
 public:
  Arena() {}
  Arena(const Arena&) = delete;
  ~Arena() {
    if (cleanups_) clean_up();
  }

  // Room for `count` objects, which are neither constructed nor destroyed.
  template <class T>
  T* reserve(std::size_t count) {
    static_assert(alignof(T) <= kAlignment);
    if (count <= static_cast<std::size_t>(end_ - next_) / sizeof(T)) {
      return reinterpret_cast<T*>(std::exchange(next_, next_ + padded(count * sizeof(T))));
    }
    return static_cast<T*>(grow(count, sizeof(T)));
  }

  // Destroys an object that lies in this arena, at the end of the call.
  template <class T>
  T* own(T* object) {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      defer([](void* owned) { static_cast<T*>(owned)->~T(); }, object);
    }
    return object;
  }

  template <class T, class... Arguments>
  T* make(Arguments... arguments) {
    return own(::new (reserve<T>(1)) T(arguments...));
  }

  template <class T>
  T* keep(T value) {
    return own(::new (reserve<T>(1)) T(std::move(value)));
  }

 private:
  static constexpr std::size_t kAlignment = 8;

  struct Cleanup {
    void (*run)(void*);
    void* object;
    Cleanup* earlier;
  };

  static constexpr std::size_t padded(std::size_t bytes) {
    return (bytes + kAlignment - 1) & ~(kAlignment - 1);
  }
  void* grow(std::size_t count, std::size_t size);
  void defer(void (*run)(void*), void* object);
  void clean_up();

  alignas(kAlignment) char first_block_[1024];
  char* next_ = first_block_;
  char* end_ = first_block_ + sizeof first_block_;
  Cleanup* cleanups_ = nullptr;
};

}  // namespace opsmith::detail
