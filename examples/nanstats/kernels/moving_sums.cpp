// move_sum and move_mean.
#include <cmath>

#include "window.h"

namespace nanstats {
namespace {

template <class T>
double read(T element) {
  return static_cast<double>(Number<T>(element));
}

// Moves a window's sum and count on by one element.
inline void slide(double entering, double leaving, double& sum, double& count) {
  sum += (entering == entering ? entering : 0) - (leaving == leaving ? leaving : 0);
  count += (entering == entering ? 1.0 : 0.0) - (leaving == leaving ? 1.0 : 0.0);
}

template <bool IsMean, class R>
R finish(double sum, double count, Window window) {
  const double value = IsMean ? sum / count : sum;
  return R(Number<R>(count >= static_cast<double>(window.least) ? value : kNaN));
}

// Gives the last sum.
template <bool IsMean, class T, class R>
double move_along(Row<const T> in, Window window, Row<R> out) {
  double sum = 0, count = 0;
  for (Index i = 0; i < in.size(); ++i) {
    slide(read(in[i]), i < window.length ? kNaN : read(in[i - window.length]), sum, count);
    out[i] = finish<IsMean, R>(sum, count, window);
  }
  return sum;
}

// A sum that has once been infinite stays so, or NaN. Here infinities are counted apart, and the
// sum is scaled so that it cannot overflow.
template <bool IsMean, class T, class R>
void move_past_infinities(Row<const T> in, Window window, Row<R> out) {
  const double scale = std::ldexp(1.0, -std::ilogb(static_cast<double>(window.length)) - 2);
  double sum = 0, count = 0;
  Index rising = 0, falling = 0;
  const auto finite = [&](double value, int change) {
    rising += change * (value == kInfinity), falling += change * (value == -kInfinity);
    return std::isinf(value) ? 0 : value * scale;
  };
  for (Index i = 0; i < in.size(); ++i) {
    slide(finite(read(in[i]), 1),
          i < window.length ? kNaN : finite(read(in[i - window.length]), -1), sum, count);
    const double infinite = (rising ? kInfinity : 0) - (falling ? kInfinity : 0);
    out[i] = finish<false, R>((IsMean ? sum / count : sum) / scale + infinite, count, window);
  }
}

template <bool IsMean, class T, class R>
void move_across(Panel<const T> in, Window window, Panel<R> out, double* last_sums) {
  double sums[kMostLines] = {}, counts[kMostLines] = {};
  opsmith::vectorized([&sums, &counts, in, window, out] {
    for (Index i = 0; i < in.length; ++i) {
      const T* entering = in.across(i);
      R* results = out.across(i);
      if (i < window.length) {
        for (Index line = 0; line < in.lines; ++line)
          slide(read(entering[line]), kNaN, sums[line], counts[line]);
      } else {
        const T* leaving = in.across(i - window.length);
        for (Index line = 0; line < in.lines; ++line)
          slide(read(entering[line]), read(leaving[line]), sums[line], counts[line]);
      }
      for (Index line = 0; line < in.lines; ++line)
        results[line] = finish<IsMean, R>(sums[line], counts[line], window);
    }
  });
  std::copy_n(sums, in.lines, last_sums);
}

template <bool IsMean, class T, class R>
void move(View<const T> a, Window window, Index axis, View<R> result) {
  // A running sum would round.
  if (window.length == 1)
    return opsmith::elementwise([](T value) { return R(Number<R>(read(value))); }, result, a);
  for_each_panel(a, axis, result, [window](Panel<const T> in, Panel<R> out) {
    double sums[kMostLines];
    const bool is_wide = in.is_wide() && out.is_wide();
    if (is_wide) move_across<IsMean>(in, window, out, sums);
    for (Index line = 0; line < in.lines; ++line) {
      if (!std::isfinite(is_wide ? sums[line]
                                 : move_along<IsMean>(in.line(line), window, out.line(line))))
        move_past_infinities<IsMean>(in.line(line), window, out.line(line));
    }
  });
}

}  // namespace

template <class T, class R>
void move_sum(View<const T> a, Index window, std::optional<Index> min_count, Index axis,
              View<R> result) {
  if constexpr (std::is_same_v<R, Floating<T>>)
    move<false>(a, {window, min_count, a.size(axis)}, axis, result);
}
OPSMITH_INSTANTIATE(move_sum);

template <class T, class R>
void move_mean(View<const T> a, Index window, std::optional<Index> min_count, Index axis,
               View<R> result) {
  if constexpr (std::is_same_v<R, Floating<T>>)
    move<true>(a, {window, min_count, a.size(axis)}, axis, result);
}
OPSMITH_INSTANTIATE(move_mean);

}  // namespace nanstats
