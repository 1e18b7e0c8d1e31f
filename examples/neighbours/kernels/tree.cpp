#include "tree.h"

namespace neighbours {
namespace {

using opsmith::Row;
using opsmith::View;

void check_position(const KDTree& tree, Row<const double> x) {
  OPSMITH_CHECK(x.size() == tree.ndim, "x has ", x.size(), " coordinates, but the points have ",
                tree.ndim);
  for (Index axis = 0; axis < x.size(); ++axis)
    OPSMITH_CHECK(std::isfinite(x[axis]), "x must be finite");
}

}  // namespace

std::shared_ptr<KDTree> build(View<const double> points, const Options& options) {
  const Index count = points.size(0), ndim = points.size(1);
  OPSMITH_CHECK(ndim >= 1 && ndim <= MAX_DIMS, "a point needs from 1 to ", MAX_DIMS,
                " coordinates");
  OPSMITH_CHECK(options.leaf_size >= 1, "leaf_size must be positive");
  std::vector<double> coordinates(count * ndim);
  for (Index i = 0; i < count * ndim; ++i) {
    coordinates[i] = points(i / ndim, i % ndim);
    OPSMITH_CHECK(std::isfinite(coordinates[i]), "the points must be finite");
  }
  return std::make_shared<KDTree>(std::move(coordinates), count, ndim, options);
}

void query(const KDTree& self, View<const double> x, Index k, View<double> distances,
           View<Index> indices) {
  const auto find = [&](Row<double> far, Row<Index> rows, Row<const double> position) {
    check_position(self, position);
    if (k == 0) return;
    // A heap, with the farthest on top.
    std::vector<std::pair<double, Index>> best(k, {INFINITY, self.size()});
    self.search(position, best[0].first, [&](double distance, Index row) {
      if (std::pair(distance, row) > best[0]) return;
      std::ranges::pop_heap(best);
      best.back() = {distance, row};
      std::ranges::push_heap(best);
    });
    std::ranges::sort_heap(best);
    for (Index i = 0; i < k; ++i) std::tie(far[i], rows[i]) = best[i];
  };
  opsmith::for_each_row(-1, find, distances, indices, x);
}

void query_radius(const KDTree& self, View<const double> x, double radius,
                  opsmith::Output<Index> result) {
  check_position(self, x.as_row());
  std::vector<Index> rows;
  self.search(x.as_row(), radius, [&](double distance, Index row) {
    if (distance <= radius) rows.push_back(row);
  });
  std::ranges::sort(rows);
  std::ranges::copy(rows, result.allocate({std::ssize(rows)}).data());
}

Index size(const KDTree& self) { return self.size(); }
Options options(const KDTree& self) { return self.options; }
Metric metric(const KDTree& self) { return self.options.metric; }
void metric_set(KDTree& self, Metric value) { self.options.metric = value; }

opsmith::Tensor points(const KDTree& self) {
  return opsmith::lend(self.coordinates.data(), opsmith::Shape{self.size(), self.ndim});
}

std::tuple<opsmith::Tensor, Options> save(const KDTree& self) {
  return {points(self), self.options};
}

}  // namespace neighbours
