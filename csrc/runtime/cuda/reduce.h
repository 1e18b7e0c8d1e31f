// Runs reducers over tensors. Each back end has a header with this function.
#pragma once

#include <launch.h>

#include "base/tensors.h"
#include "maths/temporaries.h"
#include "reduction.h"

namespace opsmith::cuda {

// Each item is one part of one result's elements.
template <class R>
struct FoldBody {
  using State = typename R::State;

  R reducer;
  Reduction plan;
  const char *input, *seeds;
  State* states;

  OPSMITH_FUNCTION State fold(std::int64_t item, int lane, int lanes) const {
    using Seed = typename R::Seed;
    const std::int64_t part = quotient(item, plan.kept.count);
    std::int64_t kept[2] = {};
    plan.kept.locate(item - part * plan.kept.count, kept);
    State state = reducer.start(seeds ? read<Seed>(seeds + kept[1] * sizeof(Seed)) : Seed());
    const std::int64_t limit = (part + 1) * plan.part_length,
                       end = limit < plan.reduced.count ? limit : plan.reduced.count;
    for (std::int64_t at = part * plan.part_length + lane; at < end; at += lanes) {
      std::int64_t offsets[2] = {kept[0], 0};
      plan.reduced.locate(at, offsets);
      state = reducer.step(state, read<typename R::Input>(input + offsets[0]), offsets[1]);
    }
    return state;
  }

  OPSMITH_FUNCTION void operator()(std::int64_t item) const { states[item] = fold(item, 0, 1); }
};

template <class R>
struct FinishBody {
  R reducer;
  Positions<2> kept;
  std::int64_t parts;
  const typename R::State* states;
  char* values;

  OPSMITH_FUNCTION void operator()(std::int64_t item) const {
    typename R::State state = states[item];
    for (std::int64_t part = 1; part < parts; ++part)
      state = reducer.merge(state, states[part * kept.count + item]);
    std::int64_t offsets[2] = {};
    kept.locate(item, offsets);
    write<typename R::Output>(values + offsets[1] * sizeof(typename R::Output),
                              reducer.finish(state));
  }
};

// `dims` has a bit for each dimension to reduce, which `result` lacks or has with the length 1.
// Any `seeds` have the shape of `result`.
template <class R>
void reduce(const R& reducer, const detail::Operand& result, const Tensor& input,
            std::uint64_t dims, const Tensor* seeds = nullptr) {
  using State = typename R::State;
  const Tensor source = with_dtype(input, dtype_of<typename R::Input>);
  const Reduction plan = plan_reduction(source, dims, R::kUsesPositions);
  const std::int64_t items = plan.kept.count * plan.parts;
  if (items == 0) return;
  const Tensor memory = scratch(Shape{items, sizeof(State)}, DType::UInt8);
  const Tensor values = scratch(result.shape, dtype_of<typename R::Output>);
  const Tensor ordered = seeds ? in_rows(*seeds, dtype_of<typename R::Seed>) : values;
  auto* const states = reinterpret_cast<State*>(detail::writable_data(memory));
  const FoldBody<R> body{reducer, plan, detail::impl(source).data(),
                         seeds ? detail::impl(ordered).data() : nullptr, states};
  plan.is_by_blocks ? launch_folds(items, body) : launch(items, body);
  launch(plan.kept.count,
         FinishBody<R>{reducer, plan.kept, plan.parts, states, detail::writable_data(values)});
  copy(result, detail::operand(values, values.dtype()));
}

}  // namespace opsmith::cuda
