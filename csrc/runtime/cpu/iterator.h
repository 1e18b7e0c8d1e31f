// The iterator behind every elementwise operator: it broadcasts, converts, tiles and uses threads.
#pragma once

#include "kit/core/loops.h"
#include "tiles.h"

namespace opsmith::cpu {

// Runs the loop over blocks that cover the first operand, which it writes as its `wanted` dtype.
// `cost` is about how many times as long as an addition the functor takes.
void iterate(std::span<const detail::Operand> operands, Loop loop, const void* functor, int cost);

// Broadcasts and converts. The two must not overlap.
void copy(detail::Operand target, detail::Operand source);

}  // namespace opsmith::cpu
