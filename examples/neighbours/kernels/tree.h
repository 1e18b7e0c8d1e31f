#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels.h"

namespace neighbours {

using Index = std::int64_t;

// A range of `order` is a node. Its middle point divides the others along the axis `axes[middle]`.
class KDTree {
 public:
  KDTree(std::vector<double> coordinates, Index count, Index ndim, const Options& options)
      : options(options),
        coordinates(std::move(coordinates)),
        ndim(ndim),
        order(count),
        axes(count) {
    std::iota(order.begin(), order.end(), 0);
    divide(0, count);
  }

  Index size() const { return std::ssize(order); }

  // Calls `visit(distance, row)` for at least the points within `reach`, which it may lower.
  template <class Visit>
  void search(opsmith::Row<const double> x, const double& reach, const Visit& visit) const {
    search(x, reach, visit, 0, size());
  }

  Options options;
  const std::vector<double> coordinates;
  const Index ndim;

 private:
  double at(Index row, Index axis) const { return coordinates[row * ndim + axis]; }

  void divide(Index begin, Index end) {
    if (end - begin <= options.leaf_size) return;
    const Index middle = std::midpoint(begin, end);
    const auto first = order.begin() + begin, last = order.begin() + end;
    const auto along = [this](Index axis) {
      return [this, axis](Index a, Index b) { return at(a, axis) < at(b, axis); };
    };
    double widest = -1;
    for (Index axis = 0; axis < ndim; ++axis) {
      const auto [low, high] = std::minmax_element(first, last, along(axis));
      if (const double width = at(*high, axis) - at(*low, axis); width > widest)
        widest = width, axes[middle] = axis;
    }
    std::nth_element(first, order.begin() + middle, last, along(axes[middle]));
    divide(begin, middle);
    divide(middle + 1, end);
  }

  double distance(opsmith::Row<const double> x, Index row) const {
    const bool is_straight = options.metric == Metric::Euclidean;
    double sum = 0;
    for (Index axis = 0; axis < ndim; ++axis) {
      const double step = x[axis] - at(row, axis);
      sum += is_straight ? step * step : std::abs(step);
    }
    return is_straight ? std::sqrt(sum) : sum;
  }

  template <class Visit>
  void search(opsmith::Row<const double> x, const double& reach, const Visit& visit, Index begin,
              Index end) const {
    if (end - begin <= options.leaf_size) {
      for (Index i = begin; i < end; ++i) visit(distance(x, order[i]), order[i]);
      return;
    }
    const Index middle = std::midpoint(begin, end);
    const double beyond = x[axes[middle]] - at(order[middle], axes[middle]);
    visit(distance(x, order[middle]), order[middle]);
    beyond < 0 ? search(x, reach, visit, begin, middle) : search(x, reach, visit, middle + 1, end);
    if (std::abs(beyond) > reach) return;
    beyond < 0 ? search(x, reach, visit, middle + 1, end) : search(x, reach, visit, begin, middle);
  }

  std::vector<Index> order, axes;
};

}  // namespace neighbours
