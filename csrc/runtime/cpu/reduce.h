// Runs reducers over tensors. Each back end has a header with this function.
#pragma once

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
  const auto start = [](const void* self, void* first, const void* given, std::int64_t count) {
    const R r = *static_cast<const R*>(self);
    for (std::int64_t i = 0; i < count; ++i)
      static_cast<State*>(first)[i] = r.start(given ? static_cast<const Seed*>(given)[i] : Seed());
  };
  const auto finish = [](const void* self, void* values, const void* first, std::int64_t count) {
    const R r = *static_cast<const R*>(self);
    for (std::int64_t i = 0; i < count; ++i)
      static_cast<Output*>(values)[i] = r.finish(static_cast<const State*>(first)[i]);
  };
  run_reduction({&reducer, dtype_of<typename R::Input>, dtype_of<Seed>, dtype_of<Output>,
                 sizeof(State), R::kUsesPositions, start, OPSMITH_FOR_ISA(fold_along<R>),
                 OPSMITH_FOR_ISA(fold_across<R>), OPSMITH_FOR_ISA(merge_states<R>), finish},
                result, input, dims, seeds);
}

}  // namespace opsmith::cpu
