// nanargmax and move_max.
#include "lines.h"
#include "window.h"

namespace nanstats {
namespace {

constexpr int kLanes = 32;

template <class N>
constexpr N kLeast =
    std::is_integral_v<N> ? std::numeric_limits<N>::lowest() : -std::numeric_limits<N>::infinity();

// It keeps `best` against a NaN.
template <class N>
N greater(N best, N value) {
  return value > best ? value : best;
}

// The line's length if it has only NaNs.
template <class T, class N = Number<T>>
Index position_of_greatest(Row<const T> row) {
  const Index whole = row.is_contiguous() ? row.size() / kLanes * kLanes : 0;
  N best = kLeast<N>;
  Index at = 0;
  for (Index i = whole; i < row.size(); ++i) best = greater<N>(best, row[i]);
  if (whole) {
    opsmith::vectorized([&] {
      const T* values = row.data();
      N lanes[kLanes];
      std::fill_n(lanes, kLanes, best);
      for (Index i = 0; i < whole; i += kLanes) {
#pragma GCC unroll 1
        for (int lane = 0; lane < kLanes; ++lane)
          lanes[lane] = greater<N>(lanes[lane], values[i + lane]);
      }
      const N greatest = best = *std::max_element(lanes, lanes + kLanes);
      for (Index found = 0; at < whole; at += kLanes) {
#pragma GCC unroll 1
        for (int lane = 0; lane < kLanes; ++lane) found += N(values[at + lane]) == greatest;
        if (found) break;
      }
    });
  }
  while (at < row.size() && N(row[at]) != best) ++at;
  return at;
}

template <class T, class N = Number<T>>
void positions_of_greatest(Panel<const T> in, Index* positions) {
  N best[kMostLines];
  std::fill_n(best, in.lines, kLeast<N>);
  std::fill_n(positions, in.lines, in.length);
  // Backwards, so that the first of equal elements is the last to be taken.
  opsmith::vectorized([&best, in, positions] {
    for (Index i = in.length; i-- > 0;) {
      const T* values = in.across(i);
      for (Index line = 0; line < in.lines; ++line) {
        const N value = values[line];
        const bool is_taken = value >= best[line];
        best[line] = is_taken ? value : best[line];
        positions[line] = is_taken ? i : positions[line];
      }
    }
  });
}

// The line is cut into blocks of a window's length. A window is then the end of one block and the
// start of the next, whose maxima are running ones. `ends` has room for a block.
template <class T, class R, class N = Number<T>>
void move_max_along(Row<const T> in, Window window, N* ends, Row<R> out) {
  Index count = 0;
  std::fill_n(ends, window.length, kLeast<N>);
  for (Index first = 0; first < in.size(); first += window.length) {
    const Index length = std::min(window.length, in.size() - first);
    N start = kLeast<N>;
    for (Index i = 0; i < length; ++i) {
      const N value = in[first + i], gone = first ? N(in[first + i - window.length]) : N(0);
      count += (value == value) - (first && gone == gone);
      start = greater(start, value);
      out[first + i] = R(Number<R>(count >= window.least ? greater(start, ends[i]) : kNaN));
    }
    N end = kLeast<N>;
    for (Index i = length; i-- > 0;) ends[i] = end, end = greater<N>(end, in[first + i]);
  }
}

}  // namespace

template <class T>
void nanargmax(View<const T> a, std::optional<Index> axis, View<Index> result) {
  OPSMITH_CHECK((axis && a.ndim() ? a.size(*axis) : a.numel()) > 0, "there is no element to find");
  for_each_panel(a, axis, result, [](Panel<const T> in, Panel<Index> out) {
    Index positions[kMostLines];
    if (in.is_wide()) positions_of_greatest(in, positions);
    for (Index line = 0; line < in.lines; ++line) {
      const Index at = in.is_wide() ? positions[line] : position_of_greatest(in.line(line));
      OPSMITH_CHECK(at < in.length, "all the elements of a line are NaN");
      out.line(line)[0] = at;
    }
  });
}
OPSMITH_INSTANTIATE(nanargmax);

template <class T, class R>
void move_max(View<const T> a, Index window, std::optional<Index> min_count, Index axis,
              View<R> result) {
  if constexpr (std::is_same_v<R, Floating<T>>) {
    const Window checked(window, min_count, a.size(axis));
    for_each_panel(a, axis, result, [checked](Panel<const T> in, Panel<R> out) {
      Buffer<Number<T>> ends(checked.length);
      for (Index line = 0; line < in.lines; ++line)
        move_max_along(in.line(line), checked, ends.data(), out.line(line));
    });
  }
}
OPSMITH_INSTANTIATE(move_max);

}  // namespace nanstats
