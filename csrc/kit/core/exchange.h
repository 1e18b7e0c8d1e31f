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

// A `Data` argument: one array, or numbers and arrays that together have a shape.
struct Data {
  struct Part {
    std::int64_t offset;  // Where its elements start, in row-major order.
    const Tensor* array;
  };

  const Tensor* array = nullptr;  // Null unless the argument is itself an array.
  bool is_copy = false;           // That array could not be shared, and this is a read-only copy.
  Ints shape;
  DType dtype;                      // The narrowest that suits all of it.
  std::span<const Part> parts;      // The arrays within sequences, in order.
  std::span<const Scalar> numbers;  // They fill the places that the parts leave.
};

// A new contiguous tensor with those elements. Raises ValueError if a number does not fit.
Tensor to_tensor(const Data& data, DType dtype);

// A `Buffer` argument: its memory, as one dimension of uint8.
struct Bytes {
  const Tensor* tensor;
};

// One item of an `Index` argument.
struct Subscript {
  enum class Kind : std::uint8_t { Integer, Slice, Ellipsis, NewAxis, Array };

  Kind kind;
  // An integer is `start`. A slice's ends are as PySlice_Unpack gives them, and not yet clipped.
  std::int64_t start = 0, stop = 0, step = 0;
  const Tensor* array = nullptr;  // A bool is one without dimensions.
};

using Index = std::span<const Subscript>;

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

namespace detail {
// The generated kernels.h defines it for each declared struct, with `kCount` and `each(record, f)`.
template <class T>
struct Fields;
}  // namespace detail

}  // namespace opsmith
