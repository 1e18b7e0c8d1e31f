// The loop over the items of a batch.
#pragma once

#include <optional>

#include "loops.h"

namespace opsmith {
namespace detail {

template <class T>
View<T> item_of(View<T> view, std::size_t ndim, char* data) {
  return {reinterpret_cast<T*>(data), view.shape().subspan(ndim), view.strides().subspan(ndim)};
}

template <class T>
std::optional<View<T>> item_of(std::optional<View<T>> view, std::size_t ndim, char* data) {
  return view ? std::optional(item_of(*view, ndim, data)) : std::nullopt;
}

// An absent view walks along with the first, and is never read.
template <class T, class First>
Operand batch_operand(std::optional<View<T>> view, View<First> first) {
  return view ? operand(*view) : operand(first);
}

template <class T, class First>
Operand batch_operand(View<T> view, View<First>) {
  return operand(view);
}

template <class Function, class First, class... Rest, std::size_t... I>
void walk_batches(std::size_t ndim, const Function& function, std::index_sequence<I...>,
                  View<First> first, Rest... rest) {
  const auto run = [&](char* const* data, const std::int64_t* steps, std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i)
      function(item_of(first, ndim, data[0] + i * steps[0]),
               item_of(rest, ndim, data[I + 1] + i * steps[I + 1])...);
  };
  const Operand operands[] = {operand(first), batch_operand(rest, first)...};
  run_batches(
      operands, ndim,
      [](const void* context, char* const* data, const std::int64_t* steps, std::int64_t count) {
        (*static_cast<decltype(&run)>(context))(data, steps, count);
      },
      &run);
}

}  // namespace detail

// Calls `function` with one item of each view, for every position in their first `ndim` dimensions,
// in which they must agree. Any view but the first may be a std::optional.
template <class Function, class First, class... Rest>
void for_each_batch(std::int64_t ndim, Function function, View<First> first, Rest... rest) {
  static_assert(sizeof...(Rest) < detail::kMostOperands, "too many views");
  detail::walk_batches(ndim, function, std::index_sequence_for<Rest...>(), first, rest...);
}

}  // namespace opsmith
