// Reads and writes the elements that arrays of indices name.
#pragma once

#include "base/geometry.h"

namespace opsmith {

// A back end gets these two as the calls "index" and "index_put_". The values have the target's
// dtype, and the shape that the result would have.
void take_at(const Tensor& source, std::span<const DimIndex> indices, const Tensor& result);
void put_at(const Tensor& target, std::span<const DimIndex> indices, const Tensor& values);

enum class Joining { Replace, Add, Multiply };

}  // namespace opsmith
