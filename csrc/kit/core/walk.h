// The order in which a loop visits the elements of strided operands.
#pragma once

#include "loops.h"

namespace opsmith::detail {

// Every position of a shape, with a byte step for each operand in each dimension. Dimensions are
// kept innermost first, in the order of the first operand's memory.
class Walk {
 public:
  struct Dim {
    std::int64_t size;
    std::int64_t steps[kMostOperands];
  };

  explicit Walk(std::span<const Operand> operands) : operands_(operands) {}

  // The steps of the dimension that `add` is about to get.
  std::int64_t* next_steps() { return dims_[ndim_].steps; }
  void add(std::int64_t size);

  // Adds the dimensions of the first operand. Raises unless the others broadcast to them.
  void broadcast();

  // Joins dimensions that continue one another, and leaves at least one. There must be elements.
  void merge();

  // Takes a dimension out. If there is none at that place, it gives one of length 1.
  Dim remove(int at);

  std::int64_t numel() const { return numel_; }
  std::span<const Dim> dims() const { return {dims_, static_cast<std::size_t>(ndim_)}; }

  // Adds to each operand's entry its distance from the first position to this one.
  void locate(std::int64_t position, std::int64_t* offsets) const;

  // Merges, and calls the body for runs along the innermost dimension, on several threads.
  void run(std::int64_t grain, Body body, const void* context);

 private:
  void visit(std::int64_t begin, std::int64_t end, Body body, const void* context) const;

  std::span<const Operand> operands_;
  Dim dims_[kMaxDims + 1];
  int ndim_ = 0;
  std::int64_t numel_ = 1;
};

}  // namespace opsmith::detail
