#include "reduction.h"

#include <algorithm>
#include <cstdlib>

namespace opsmith::cuda {
namespace {

// Enough to fill the largest GPUs. They are fixed, so that rounding does not depend on the card.
constexpr std::int64_t kWantedBlocks = 1024, kWantedThreads = 256 * kWantedBlocks;

}  // namespace

Reduction plan_reduction(const Tensor& input, std::uint64_t dims, bool uses_positions) {
  const detail::Operand operands[2] = {};
  detail::Walk kept(operands), reduced(operands);
  std::int64_t result_step = 1, position_step = uses_positions;
  for (std::int64_t dim = input.ndim(); dim-- > 0;) {
    const std::int64_t size = input.size(dim);
    detail::Walk& walk = dims >> dim & 1 ? reduced : kept;
    std::int64_t& step = dims >> dim & 1 ? position_step : result_step;
    walk.next_steps()[0] =
        size > 1 && input.numel() ? input.stride(dim) * itemsize(input.dtype()) : 0;
    walk.next_steps()[1] = step;
    walk.add(size);
    step *= size;
  }
  if (kept.numel()) kept.merge();
  if (reduced.numel()) reduced.merge();
  const std::int64_t results = std::max<std::int64_t>(kept.numel(), 1), length = reduced.numel();
  const bool is_by_blocks =
      kept.numel() && length >= 64 &&
      (results < 32 || std::abs(reduced.dims()[0].steps[0]) < std::abs(kept.dims()[0].steps[0]));
  const std::int64_t wanted = (is_by_blocks ? kWantedBlocks : kWantedThreads) / results;
  const std::int64_t parts = std::clamp<std::int64_t>(
      std::min(wanted, length / (is_by_blocks ? 2048 : 32)), 1, kWantedBlocks);
  return {Positions<2>(kept), Positions<2>(reduced), parts, (length + parts - 1) / parts,
          is_by_blocks};
}

}  // namespace opsmith::cuda
