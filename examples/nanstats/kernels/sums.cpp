// nansum and nanmean.
#include "lines.h"

namespace nanstats {
namespace {

constexpr int kLanes = 32;

// The sums of several lines, or of the lanes of one. Integers wrap around, as in NumPy.
template <class Sum, int Count>
struct Totals {
  explicit Totals(Index used) { std::fill_n(sums, used, 0), std::fill_n(counts, used, 0); }

  template <class T>
  void add(Index at, T element) {
    const Sum value = static_cast<Sum>(Number<T>(element));
    sums[at] += value == value ? value : 0;
    counts[at] += value == value;
  }

  Sum sums[Count];
  Index counts[Count];
};

// `finish(sum, count)` gives a line's result.
template <class Sum, class T, class R, class Finish>
void add_lines(Panel<const T> in, Panel<R> out, Finish finish) {
  if (in.is_wide()) {
    Totals<Sum, kMostLines> totals(in.lines);
    opsmith::vectorized([&] {
      for (Index i = 0; i < in.length; ++i) {
        const T* values = in.across(i);
        for (Index line = 0; line < in.lines; ++line) totals.add(line, values[line]);
      }
    });
    for (Index line = 0; line < in.lines; ++line)
      out.line(line)[0] = finish(totals.sums[line], totals.counts[line]);
    return;
  }
  for (Index line = 0; line < in.lines; ++line) {
    const Row<const T> row = in.line(line);
    const Index whole = row.is_contiguous() ? row.size() / kLanes * kLanes : 0;
    Totals<Sum, 1> total(1);
    if (whole) {
      opsmith::vectorized([&] {
        Totals<Sum, kLanes> lanes(kLanes);
        for (Index i = 0; i < whole; i += kLanes) {
#pragma GCC unroll 1
          for (int lane = 0; lane < kLanes; ++lane) lanes.add(lane, row.data()[i + lane]);
        }
        for (int lane = 0; lane < kLanes; ++lane)
          total.sums[0] += lanes.sums[lane], total.counts[0] += lanes.counts[lane];
      });
    }
    for (Index i = whole; i < row.size(); ++i) total.add(0, row[i]);
    out.line(line)[0] = finish(total.sums[0], total.counts[0]);
  }
}

}  // namespace

template <class T, class R>
void nansum(View<const T> a, std::optional<Index> axis, View<R> result) {
  if constexpr (std::is_same_v<R, Widened<T>>) {
    using Sum = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;
    for_each_panel(a, axis, result, [](Panel<const T> in, Panel<R> out) {
      add_lines<Sum>(in, out, [](Sum sum, Index) { return R(Number<R>(sum)); });
    });
  }
}
OPSMITH_INSTANTIATE(nansum);

template <class T, class R>
void nanmean(View<const T> a, std::optional<Index> axis, View<R> result) {
  if constexpr (std::is_same_v<R, Floating<T>>) {
    for_each_panel(a, axis, result, [](Panel<const T> in, Panel<R> out) {
      add_lines<double>(in, out, [](double sum, Index count) {
        return R(Number<R>(count ? sum / count : kNaN));
      });
    });
  }
}
OPSMITH_INSTANTIATE(nanmean);

}  // namespace nanstats
