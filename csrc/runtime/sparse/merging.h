// Puts entries in order. An entry's key is its position, counted as in a contiguous tensor.
#pragma once

#include "sparse.h"

namespace opsmith::sparse {

// Both are contiguous. Nothing else can reach the keys, so they need no further check.
struct Keyed {
  Tensor keys;
  Tensor values;
};

// The entries of a COO tensor. With `swaps`, its last two sparse dimensions count in reverse.
Keyed keyed(const Sparse& coo, bool swaps = false);

// In ascending order, with the values of each key summed in the order in which they came.
Keyed merged(const Keyed& entries);

// Adds `count` elements of that dtype to as many others. Integers wrap around.
using Adder = void (*)(char* sums, const char* terms, std::int64_t count);
Adder adder_for(DType dtype);

}  // namespace opsmith::sparse
