// Runs reducers over tensors. Each back end has a header with this function.
#pragma once

#include <algorithm>

#include "iterator.h"
#include "kit/core/parallel.h"
#include "reduction.h"
#include "runs.h"

#define OPSMITH_ISA_SOURCE "vector/reduce.inc"
#include "each_isa.h"

namespace opsmith::cpu {

// `dims` has a bit for each dimension to reduce, which `result` lacks or has with the length 1.
// Any `seeds` have the shape of `result`.
template <class R>
void reduce(const R& reducer, const detail::Operand& result, const Tensor& input,
            std::uint64_t dims, const Tensor* seeds = nullptr) {
  using State = typename R::State;
  using Seed = typename R::Seed;
  using Output = typename R::Output;
  const ReductionLoops loops{dtype_of<typename R::Input>,
                             sizeof(State),
                             R::kUsesPositions,
                             OPSMITH_FOR_ISA(fold_along<R>),
                             OPSMITH_FOR_ISA(fold_across<R>),
                             OPSMITH_FOR_ISA(merge_states<R>)};
  Reduction reduction(input, dims, loops);
  const std::int64_t count = reduction.results();
  const Tensor memory = Tensor::empty(Shape{count, sizeof(State)}, DType::UInt8);
  auto* const states = reinterpret_cast<State*>(detail::impl(memory).data());
  if (seeds) {
    const Tensor ordered = reduction.like_states(result.shape, dtype_of<Seed>);
    opsmith::copy(ordered, *seeds);
    std::transform(ordered.view<Seed>().data(), ordered.view<Seed>().data() + count, states,
                   [&](Seed seed) { return reducer.start(seed); });
  } else {
    std::fill_n(states, count, reducer.start(Seed()));
  }
  reduction.run(&reducer, reinterpret_cast<char*>(states));
  const Tensor values = reduction.like_states(result.shape, dtype_of<Output>);
  std::transform(states, states + count, values.view<Output>().data(),
                 [&](State state) { return reducer.finish(state); });
  copy(result, detail::operand(values, values.dtype()));
}

}  // namespace opsmith::cpu
