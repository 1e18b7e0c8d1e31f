#include "geometry.h"

#include <algorithm>

#include "kit/core/rules.h"
#include "kit/core/strides.h"

namespace opsmith {

Geometry::Geometry(const Tensor& tensor, std::span<const DimIndex> indices) {
  std::uint64_t indexed = 0;
  for (const DimIndex& index : indices) {
    const Ints sizes = index.positions.shape();
    const Shape earlier = common;
    common = rule::sizes(sizes.first(sizes.size() - std::min(sizes.size(), earlier.size())),
                         Ints(earlier));
    for (std::size_t back = 1; back <= sizes.size(); ++back) {
      std::int64_t& size = common[common.size() - back];
      const std::int64_t own = sizes[sizes.size() - back];
      OPSMITH_CHECK_INDEX(size == own || size == 1 || own == 1, "indices of the shapes ",
                          Ints(earlier), " and ", sizes, " do not broadcast");
      if (size == 1) size = own;
    }
    indexed |= std::uint64_t{1} << index.dim;
  }
  const bool are_neighbours = indices.back().dim - indices.front().dim + 1 == std::ssize(indices);
  for (std::int64_t dim = 0; dim < tensor.ndim(); ++dim) {
    if (dim == (are_neighbours ? indices.front().dim : 0)) {
      shape.append(common);
      index_strides.append(rule::contiguous_strides(common));
      while (base_strides.size() < shape.size()) base_strides.append(0);
    }
    if (indexed >> dim & 1) continue;
    shape.append(tensor.size(dim)), base_strides.append(tensor.stride(dim)),
        index_strides.append(0);
  }
}

}  // namespace opsmith
