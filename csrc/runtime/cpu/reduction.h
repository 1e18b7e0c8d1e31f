// The order of work in a reduction, apart from what it computes.
#pragma once

#include "kit/core/walk.h"
#include "tiles.h"

namespace opsmith::cpu {

// Contiguous rows of the input. Positions count along whichever way is being reduced.
struct Patch {
  const char* data;
  std::int64_t row_step, rows, columns;
  std::int64_t position, position_step;
};

struct ReductionLoops {
  using Fold = void (*)(const void* reducer, void* states, const Patch& patch);

  DType input;
  std::int64_t state_size;
  bool uses_positions;
  Fold along;   // Each row has a state.
  Fold across;  // Each column has a state.
  void (*merge)(const void* reducer, void* states, const void* others, std::int64_t count);
};

// There is a state for each result, in the order of the input's memory. How the work is cut up
// follows from the input alone, so the number of threads has no effect on rounding.
class Reduction {
 public:
  // `dims` has a bit for each dimension to reduce.
  Reduction(const Tensor& input, std::uint64_t dims, const ReductionLoops& loops);

  std::int64_t results() const { return kept_count_; }

  // A new tensor that has `shape`, which is the result's, and its elements in the states' order.
  Tensor like_states(Ints shape, DType dtype) const;

  void run(const void* reducer, char* states);

 private:
  void fold(const void* reducer, char* states, std::int64_t item, std::int64_t part, Stage& stage,
            Stage& spare) const;

  const Tensor& input_;
  const std::uint64_t dims_;
  const ReductionLoops& loops_;
  detail::Operand operands_[2];  // The second stands for positions.
  detail::Walk kept_, reduced_;
  std::int64_t kept_count_, reduced_count_;
  detail::Walk::Dim inner_kept_, inner_reduced_;
  bool is_along_;
  std::int64_t strip_, strips_, part_length_;
};

}  // namespace opsmith::cpu
