#pragma once

#include <cstddef>
#include <cstdint>

#include "device.h"
#include "dtype.h"
#include "portable.h"

namespace opsmith::detail {

inline void retain(long& references) { atomic::add<kRelaxed>(references, 1); }

// Whether that was the last reference. A sole owner needs no locked instruction.
inline bool release(long& references) {
  return atomic::load<kAcquire>(references) == 1 ||
         atomic::subtract<kAcquireRelease>(references, 1) == 1;
}

// Keeps a range of memory alive for the tensors that view it. A subclass says how.
//
// A subclass may move its contents before a write. `shift` then says how far: addresses in the
// storage and its tensors stay those of the first memory.
class Storage {
 public:
  virtual ~Storage();

  // Gives up one reference, and deletes the storage if that was the last.
  void drop();

  char* locate(char* address) const {
    const std::uintptr_t moved = atomic::load<kAcquire>(shift);
    return reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(address) + moved);
  }

  // Whether nothing but its tensors can reach the memory.
  bool owns_memory() const { return !borrows; }

  void prepare_to_write() {
    if (atomic::load<kAcquire>(watches_writes)) before_write();
  }

  // Raises if whoever lent the memory has taken it back. It needs the GIL.
  void check_still_lent() const {
    if (is_revocable) ask_lender();
  }

  char* begin = nullptr;
  char* end = nullptr;
  Place place;
  Layout layout = Layout::Strided;  // With any other, a subclass holds the elements in its own way.
  bool read_only = false;

  bool is_revocable = false;          // Keeping its owner alive does not keep the memory in place.
  std::uint32_t version = 0;          // Counts the calls that wrote to it. The GIL guards it.
  std::uint32_t recorded_writes = 0;  // Those of them that a gradient passes through.
  long references = 0;
  // The first tensor of a storage lies here if it fits, which spares it an allocation.
  alignas(8) char first_tensor[112];

 protected:
  virtual void ask_lender() const {}
  virtual void before_write() {}
  virtual void begin_lease(bool /*writes*/) {}
  virtual void end_lease(bool /*writes*/) {}

  bool borrows = true;  // Otherwise deleting it deletes no other storage.
  bool watches_writes = false;
  std::uintptr_t shift = 0;

 private:
  friend class Lease;

  Storage* next_to_delete_ = nullptr;
};

// Held by whatever keeps an address while other code may run: a kernel without the GIL, or an
// export. Memory that was leased stays valid, even if its storage moves on.
class Lease {
 public:
  // The storage must outlive the lease.
  Lease(Storage* storage, bool writes) : storage_(storage), writes_(writes) {
    storage->begin_lease(writes);
  }
  Lease(const Lease&) = delete;
  ~Lease() { storage_->end_lease(writes_); }

 private:
  Storage* storage_;
  bool writes_;
};

}  // namespace opsmith::detail
