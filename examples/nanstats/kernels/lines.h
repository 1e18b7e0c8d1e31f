// Walks the lines of an array that lie along one axis.
#pragma once

#include <opsmith/isa.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "kernels.h"

namespace nanstats {

using opsmith::Row;
using opsmith::View;
using Index = std::int64_t;

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// What an element is compared as.
template <class T>
using Number = std::conditional_t<std::is_same_v<T, opsmith::Float16>, float, T>;

// A kernel is compiled for every pair of its two groups' dtypes, but the rule gives only these.
template <class T>
using Floating = std::conditional_t<std::is_integral_v<T>, double, T>;
template <class T>
using Widened = std::conditional_t<std::is_integral_v<T>, std::int64_t, T>;

// Lines side by side.
template <class T>
struct Panel {
  T* data;
  Index length, step;
  Index lines, spacing;

  Row<T> line(Index index) const { return {data + index * spacing, length, step}; }
  // One position of every line. It is contiguous if the panel `is_wide`.
  T* across(Index position) const { return data + position * step; }
  bool is_wide() const { return spacing == 1 && lines >= 8; }
  Panel part(Index first, Index count) const {
    return {data + first * spacing, length, step, count, spacing};
  }
};

constexpr Index kMostLines = 512;

// The elements in row-major order, as one line.
template <class T>
Panel<const T> flattened(View<const T> a) {
  if (a.ndim() == 1) return {a.data(), a.shape()[0], a.strides()[0], 1, 0};
  if (a.is_contiguous()) return {a.data(), a.numel(), 1, 1, 0};
  const View<T> copy = opsmith::scratch<T>(a.shape());
  opsmith::elementwise([](T value) { return value; }, copy, a);
  return {copy.data(), a.numel(), 1, 1, 0};
}

// The geometry of a view with two of its dimensions moved to the end.
struct Reordered {
  Reordered(opsmith::Shape sizes, opsmith::Shape steps, Index second_last, Index last) {
    for (Index dim = 0; dim < Index(sizes.size()); ++dim) {
      if (dim != second_last && dim != last) shape.append(sizes[dim]), strides.append(steps[dim]);
    }
    shape.append(opsmith::Shape{sizes[second_last], sizes[last]});
    strides.append(opsmith::Shape{steps[second_last], steps[last]});
  }

  opsmith::Shape shape, strides;
};

// Calls `function` with a panel of each view, of at most kMostLines, on several threads.
// `result` has the shape of `a`, or lacks the axis.
template <class T, class R, class Function>
void for_each_panel(View<const T> a, std::optional<Index> axis, View<R> result, Function function) {
  const Index along = axis ? opsmith::wrap_dim(*axis, std::max<Index>(a.ndim(), 1)) : 0;
  if (!axis || a.ndim() <= 1) {
    const Index step = result.ndim() ? result.strides()[0] : 0;
    return function(flattened(a), Panel<R>{result.data(), result.numel(), step, 1, 0});
  }
  Index across = along == 0 ? 1 : 0;
  for (Index dim = 0; dim < a.ndim(); ++dim) {
    const bool is_closer =
        a.size(across) == 1 || std::abs(a.stride(dim)) < std::abs(a.stride(across));
    if (dim != along && a.size(dim) > 1 && is_closer) across = dim;
  }
  opsmith::Shape shape, strides;
  for (Index dim = 0, own = 0; dim < a.ndim(); ++dim) {
    const bool is_lacking = dim == along && result.ndim() < a.ndim();
    shape.append(is_lacking ? 1 : result.size(own));
    strides.append(is_lacking ? 0 : result.stride(own++));
  }
  const Reordered in(a.shape(), a.strides(), across, along), out(shape, strides, across, along);
  const auto walk = [&](View<const T> x, View<R> y) {
    const Panel<const T> from{x.data(), x.size(1), x.stride(1), x.size(0), x.stride(0)};
    const Panel<R> to{y.data(), y.size(1), y.stride(1), y.size(0), y.stride(0)};
    // Parts of a wide panel are long enough to be read as streams.
    const Index grain = std::max<Index>(32768 / (from.length + 1), from.is_wide() ? 256 : 1);
    opsmith::parallel_for(from.lines, grain, [&](Index begin, Index end) {
      for (; begin < end; begin += kMostLines) {
        const Index count = std::min(kMostLines, end - begin);
        function(from.part(begin, count), to.part(begin, count));
      }
    });
  };
  opsmith::for_each_batch(a.ndim() - 2, walk, View<const T>(a.data(), in.shape, in.strides),
                          View<R>(result.data(), out.shape, out.strides));
}

// Room for one line. It is on the stack for a short one.
template <class T>
class Buffer {
 public:
  explicit Buffer(Index count) : heap_(count > kOnStack ? new T[count] : nullptr) {}
  Buffer(const Buffer&) = delete;
  ~Buffer() { delete[] heap_; }

  T* data() { return heap_ ? heap_ : stack_; }

 private:
  static constexpr Index kOnStack = 1024;

  T stack_[kOnStack];
  T* heap_;
};

}  // namespace nanstats
