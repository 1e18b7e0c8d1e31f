// What the kernels of rms_norm and of its gradient share.
#pragma once

#include <cmath>

#include "kernels.h"

namespace fastnorm {

using opsmith::Row;
using opsmith::View;

// The sum of `term(i)` over [0, count), by independent sums that stay in vector registers. Every
// stride takes this one path, so a row's result does not depend on how it lies in memory.
template <class Term>
[[gnu::always_inline]] inline double sum(std::int64_t count, Term term) {
  constexpr int kLanes = 16;
  constexpr std::int64_t kBlock = 64 * kLanes;  // Short enough for sums in float to be accurate.
  double total = 0;
  for (std::int64_t i = 0; i < count;) {
    const std::int64_t end = count - i < kBlock ? count : i + kBlock;
    decltype(term(0)) lanes[kLanes] = {};
    for (; i + kLanes <= end; i += kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) lanes[lane] += term(i + lane);
    }
    for (; i < end; ++i) total += term(i);
    for (const auto lane : lanes) total += lane;
  }
  return total;
}

template <class T>
[[gnu::always_inline]] inline double inverse_rms(Row<const T> x, double eps) {
  const double squares = sum(x.size(), [x](std::int64_t i) { return x[i] * x[i]; });
  return 1 / std::sqrt(squares / x.size() + eps);
}

// The same row, with a stride that the compiler can see.
template <class T>
Row<T> dense(Row<T> row) {
  return {row.data(), row.size(), 1};
}

}  // namespace fastnorm
