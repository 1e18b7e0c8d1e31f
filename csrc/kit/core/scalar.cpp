#include "scalar.h"

#include <cstring>

#include "portable.h"

namespace opsmith::detail {

void load(DType dtype, const char* data, std::int64_t stride, std::int64_t count, Scalar* values) {
  with_any_element_type(dtype, [&]<class T>() {
    for (std::int64_t i = 0; i < count; ++i) {
      if constexpr (std::is_same_v<T, bool>) {
        values[i] = data[i * stride] != 0;  // Borrowed memory may hold any byte.
      } else {
        T element;
        std::memcpy(&element, data + i * stride, sizeof element);
        values[i] = Scalar(element);
      }
    }
  });
}

void store(DType dtype, char* data, std::int64_t stride, std::int64_t count, const Scalar* values) {
  with_any_element_type(dtype, [&]<class T>() {
    for (std::int64_t i = 0; i < count; ++i) {
      const T element = values[i].to<T>();
      std::memcpy(data + i * stride, &element, sizeof element);
    }
  });
}

bool fits(const Scalar& value, DType dtype) {
  if (value.is_complex()) return dtype == DType::Bool || category(dtype) == Category::Complex;
  if (category(dtype) != Category::Integer) return true;
  const int bits = static_cast<int>(itemsize(dtype)) * 8 - !is_unsigned(dtype);
  if (value.is_floating_point()) {
    const double whole = whole_part(value.to<double>());
    const double end = 2 * static_cast<double>(std::uint64_t{1} << (bits - 1));
    return whole < end && whole >= (is_unsigned(dtype) ? 0 : -end);
  }
  if (value.dtype() == DType::UInt64 || bits == 64) {
    return dtype == DType::UInt64 && value.to<double>() >= 0;
  }
  const std::int64_t high_bits = value.to<std::int64_t>() >> bits;
  return high_bits == 0 || (high_bits == -1 && !is_unsigned(dtype));
}

}  // namespace opsmith::detail
