// How a reduction is shared out, apart from what it computes.
#pragma once

#include "layout.h"

namespace opsmith::cuda {

struct Reduction {
  // The first operand is the input. The second counts results, or positions, in row-major order.
  Positions<2> kept, reduced;
  std::int64_t parts, part_length;
  // A block takes each part if its elements lie together. Otherwise neighbouring results do, and
  // one thread takes each.
  bool is_by_blocks;
};

Reduction plan_reduction(const Tensor& input, std::uint64_t dims, bool uses_positions);

}  // namespace opsmith::cuda
