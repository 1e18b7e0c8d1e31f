#pragma once

#include <cstddef>

namespace opsmith::detail {

// Keeps a range of memory alive for the tensors that view it. A subclass says how.
class Storage {
 public:
  virtual ~Storage();

  // New memory on the CPU, aligned for any vector instruction.
  static Storage* allocate(std::size_t bytes);

  // Gives up one reference, and deletes the storage if that was the last.
  void drop();

  char* begin = nullptr;
  char* end = nullptr;
  bool read_only = false;
  long references = 0;

 private:
  Storage* next_to_delete_ = nullptr;
};

// Reference counts are plain integers under these, which spares every includer <atomic>.
inline void retain(long& references) { __atomic_fetch_add(&references, 1, __ATOMIC_RELAXED); }

// Whether that was the last reference. A sole owner needs no locked instruction.
inline bool release(long& references) {
  return __atomic_load_n(&references, __ATOMIC_ACQUIRE) == 1 ||
         __atomic_sub_fetch(&references, 1, __ATOMIC_ACQ_REL) == 0;
}

}  // namespace opsmith::detail
