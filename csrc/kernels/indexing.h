// Reads and writes the elements that arrays of indices name.
#pragma once

#include "core/tensor.h"

namespace opsmith {

struct DimIndex {
  std::int64_t dim;
  Tensor positions;
  std::int64_t shown_dim;  // What an error calls the dimension.
};

// The indices are broadcast together, and may count from the end. Their shape takes the place of
// their dimensions if those are neighbours, and else comes first.
Tensor take_at(const Tensor& source, std::span<const DimIndex> indices);
void put_at(const Tensor& target, std::span<const DimIndex> indices, const Tensor& values);

enum class Joining { Replace, Add, Multiply };

}  // namespace opsmith
