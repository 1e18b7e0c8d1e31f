// Runs scalar functors over tensors. Each back end has a header with these functions.
#pragma once

#include "iterator.h"
#include "kit/core/parallel.h"
#include "maths.h"
#include "maths/maths.h"

#define OPSMITH_ISA_SOURCE "vector/map.inc"
#include "each_isa.h"

namespace opsmith::cpu {

// Other types are rare, or gain little from wider vectors, and so are compiled only once.
template <class T>
concept Hot = Floating<T> || (Integral<T> && sizeof(T) >= 4 && std::is_signed_v<T>);

// Sets `result` to the functor of the inputs, which are broadcast. Each operand is converted from
// or to its `wanted` dtype, and the functor sees that as Result or as its own T. Inlined, it builds
// the operands in place: copying ones that were just written stalls the processor.
template <class Result, class... T, class Functor, class... Operands>
[[gnu::always_inline]] inline void apply(const Functor& functor, const detail::Operand& result,
                                         const Operands&... inputs) {
  const detail::Operand operands[] = {result, inputs...};
  constexpr int kCost = baseline::Overridden<Functor, Result, T...> || (Complex<T> || ...) ? 4 : 1;
  if constexpr ((Hot<T> || ...)) {
    iterate(operands, OPSMITH_FOR_ISA(map_block<Functor, Result, T...>), &functor, kCost);
  } else {
    iterate(operands, baseline::map_block<Functor, Result, T...>, &functor, kCost);
  }
}

// Sets each element of a contiguous run to the functor of its position.
template <class Functor, class T>
void generate(const Functor& functor, T* result, std::int64_t count) {
  const auto run = OPSMITH_FOR_ISA(generate_run<Functor, T>);
  parallel_for(count, 8192,
               [&](std::int64_t begin, std::int64_t end) { run(functor, result, begin, end); });
}

}  // namespace opsmith::cpu
