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
  using Step = void (*)(const void* reducer, void* target, const void* source, std::int64_t count);

  const void* reducer;
  DType input, seed, output;
  std::int64_t state_size;
  bool uses_positions;
  Step start;   // From seeds, which may be null, to states.
  Fold along;   // Each row has a state.
  Fold across;  // Each column has a state.
  Step merge;   // From states to other states.
  Step finish;  // From states to values.
};

// The number of threads has no effect on rounding.
void run_reduction(const ReductionLoops& loops, const detail::Operand& result, const Tensor& input,
                   std::uint64_t dims, const Tensor* seeds);

}  // namespace opsmith::cpu
