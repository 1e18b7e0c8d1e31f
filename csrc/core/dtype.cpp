#include "dtype.h"

namespace opsmith {

const char* name(DType dtype) {
  static constexpr const char* names[detail::kDTypeCount] = {
      "bool",  "uint8",   "uint16",   "uint32",  "uint64",  "int8",      "int16",      "int32",
      "int64", "float16", "bfloat16", "float32", "float64", "complex64", "complex128",
  };
  return names[static_cast<int>(dtype)];
}

}  // namespace opsmith
