// Memory that lives until the kernel returns.
#pragma once

#include <initializer_list>

#include "tensor.h"

namespace opsmith {
namespace detail {

struct ScratchBlock;

// Until a library first asks for scratch memory, none of its calls looks at a thread's blocks.
extern bool has_used_scratch;

// The latest block that this thread has taken.
ScratchBlock* latest_scratch();
// Removes the thread's blocks that are later than `mark`, and gives them.
ScratchBlock* take_scratch(const ScratchBlock* mark);
// Joins two lists of blocks.
ScratchBlock* join_scratch(ScratchBlock* later, ScratchBlock* earlier);
void adopt_scratch(ScratchBlock* blocks);
void free_scratch(ScratchBlock* blocks);

// Frees what this thread, and the loops that it starts, take while it lives.
class ScratchScope {
 public:
  ScratchScope() : mark_(atomic::load<kRelaxed>(has_used_scratch) ? latest_scratch() : nullptr) {}
  ScratchScope(const ScratchScope&) = delete;
  ~ScratchScope() {
    if (atomic::load<kRelaxed>(has_used_scratch)) free_scratch(take_scratch(mark_));
  }

 private:
  const ScratchBlock* mark_;
};

// While one lives, this thread's scratch memory comes from it, and not from the CPU.
class DeviceScratch {
 public:
  DeviceScratch();
  DeviceScratch(const DeviceScratch&) = delete;

  // The tensor must last until the kernel returns.
  virtual const Tensor& allocate(Ints shape, DType dtype) = 0;

 protected:
  ~DeviceScratch();

 private:
  DeviceScratch* outer_;
};

const Tensor& scratch_tensor(Ints shape, DType dtype);

}  // namespace detail

// Contiguous memory on the call's device, with its elements unset.
template <class T>
View<T> scratch(Ints shape) {
  return detail::scratch_tensor(shape, dtype_of<T>).template view<T>();
}

template <class T>
View<T> scratch(std::initializer_list<std::int64_t> shape) {
  return scratch<T>(Ints(shape.begin(), shape.size()));
}

}  // namespace opsmith
