// The C++ side of the schema types that carry data to and from Python in other forms.
#pragma once

#include <cstdint>
#include <span>

#include "scalar.h"
#include "tensor.h"

namespace opsmith {

// A `Nested` argument: its shape, and its numbers in row-major order.
struct Nested {
  Ints shape;
  std::span<const Scalar> values;
};

// A `Nested` result, which becomes nested lists.
struct AsNested {
  Tensor tensor;
};

// An `ndarray` result, which shares the tensor's memory.
struct AsNumPy {
  Tensor tensor;
};

// A `DLPack` result, which becomes a capsule that shares the tensor's memory.
struct AsDLPack {
  Tensor tensor;
  bool versioned = true;
  bool is_copy = false;
};

}  // namespace opsmith
