// Runs scalar functors over tensors. Each back end has a header with these functions.
#pragma once

#include <launch.h>

#include "mapping.h"

namespace opsmith::cuda {

// Neighbouring elements, which one instruction moves where they are aligned.
template <class T, int Count>
struct alignas(Count == 1 ? alignof(T) : sizeof(T) * Count) Group {
  T items[Count];
};

template <class G>
OPSMITH_FUNCTION bool is_whole(const char* address, std::int64_t step, bool is_full) {
  return is_full && step == sizeof(G::items[0]) &&
         reinterpret_cast<std::uintptr_t>(address) % alignof(G) == 0;
}

// Past `count`, the last element is repeated.
template <class T, class From, int Count>
OPSMITH_FUNCTION Group<T, Count> load_as(const char* address, std::int64_t step, int count) {
  Group<From, Count> stored;
  if (is_whole<decltype(stored)>(address, step, count == Count)) {
    stored = *reinterpret_cast<const decltype(stored)*>(address);
  } else {
    OPSMITH_UNROLL
    for (int i = 0; i < Count; ++i)
      stored.items[i] =
          *reinterpret_cast<const From*>(address + (i < count ? i : count - 1) * step);
  }
  Group<T, Count> group;
  OPSMITH_UNROLL
  for (int i = 0; i < Count; ++i) group.items[i] = convert<T>(stored.items[i]);
  return group;
}

template <class To, class T, int Count>
OPSMITH_FUNCTION void store_as(char* address, std::int64_t step, int count,
                               const Group<T, Count>& group) {
  Group<To, Count> stored;
  OPSMITH_UNROLL
  for (int i = 0; i < Count; ++i) stored.items[i] = convert<To>(group.items[i]);
  if (is_whole<decltype(stored)>(address, step, count == Count)) {
    *reinterpret_cast<decltype(stored)*>(address) = stored;
    return;
  }
  OPSMITH_UNROLL
  for (int i = 0; i < Count; ++i) {
    if (i < count) *reinterpret_cast<To*>(address + i * step) = stored.items[i];
  }
}

template <class T, int Count>
OPSMITH_FUNCTION Group<T, Count> load_group(const Lane& lane, std::int64_t offset, int count) {
  if (!lane.data) {
    Group<T, Count> group;
    OPSMITH_UNROLL
    for (int i = 0; i < Count; ++i) group.items[i] = read<T>(lane.value);
    return group;
  }
  if constexpr (std::is_same_v<T, float>) {
    if (lane.dtype == DType::Float16)
      return load_as<T, Float16, Count>(lane.data + offset, lane.step, count);
    if (lane.dtype == DType::BFloat16)
      return load_as<T, BFloat16, Count>(lane.data + offset, lane.step, count);
  }
  return load_as<T, Stored<T>, Count>(lane.data + offset, lane.step, count);
}

template <class T, int Count>
OPSMITH_FUNCTION void store_group(const Lane& lane, std::int64_t offset, int count,
                                  const Group<T, Count>& group) {
  if constexpr (std::is_same_v<T, float>) {
    if (lane.dtype == DType::Float16)
      return store_as<Float16>(lane.data + offset, lane.step, count, group);
    if (lane.dtype == DType::BFloat16)
      return store_as<BFloat16>(lane.data + offset, lane.step, count, group);
  }
  store_as<Stored<T>>(lane.data + offset, lane.step, count, group);
}

// Each item is one group of a row.
template <class Functor, class Result, class Indices, class... T>
struct MapBody;

template <class Functor, class Result, std::size_t... I, class... T>
struct MapBody<Functor, Result, std::index_sequence<I...>, T...> {
  static constexpr int kOperands = 1 + sizeof...(T);
  static constexpr int kCount = (Complex<T> || ...) ? 1 : ((sizeof(T) == 8) || ...) ? 2 : 4;

  Functor functor;
  Positions<kOperands> rows;
  std::int64_t columns, groups;
  Lane lanes[kOperands];

  OPSMITH_FUNCTION Group<Result, kCount> compute(const Group<T, kCount>&... inputs) const {
    Group<Result, kCount> result;
    OPSMITH_UNROLL
    for (int i = 0; i < kCount; ++i) result.items[i] = functor(inputs.items[i]...);
    return result;
  }

  OPSMITH_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t row = rows.ndim ? quotient(item, groups) : 0,
                       column = (item - row * groups) * kCount;
    const int count = columns - column < kCount ? int(columns - column) : kCount;
    std::int64_t offsets[kOperands] = {column * lanes[0].step, (column * lanes[I + 1].step)...};
    rows.locate(row, offsets);
    store_group(lanes[0], offsets[0], count,
                compute(load_group<T, kCount>(lanes[I + 1], offsets[I + 1], count)...));
  }
};

// Sets `result` to the functor of the inputs, which are broadcast. Each operand is converted from
// or to its `wanted` dtype, and the functor sees that as Result or as its own T.
template <class Result, class... T, class Functor, class... Operands>
void apply(const Functor& functor, const detail::Operand& result, const Operands&... inputs) {
  using Body = MapBody<Functor, Result, std::index_sequence_for<T...>, T...>;
  const detail::Operand operands[] = {result, inputs...};
  const Mapping mapping(operands,
                        (std::is_same_v<Result, float> || ... || std::is_same_v<T, float>));
  if (mapping.columns() == 0) return;
  const std::int64_t groups = (mapping.columns() - 1) / Body::kCount + 1;
  Body body{functor, Positions<Body::kOperands>(mapping.rows()), mapping.columns(), groups, {}};
  for (int i = 0; i < Body::kOperands; ++i) body.lanes[i] = mapping.lane(i);
  launch(body.rows.count * groups, body);
  mapping.finish();
}

template <class Functor, class T>
struct GenerateBody {
  Functor functor;
  char* result;
  OPSMITH_FUNCTION void operator()(std::int64_t item) const {
    write<T>(result + item * sizeof(T), functor(item));
  }
};

// Sets each element of a contiguous run to the functor of its position.
template <class Functor, class T>
void generate(const Functor& functor, T* result, std::int64_t count) {
  launch(count, GenerateBody<Functor, T>{functor, reinterpret_cast<char*>(result)});
}

}  // namespace opsmith::cuda
