#include "scalar.h"

#include <cstring>

namespace opsmith::detail {

void load(DType dtype, const char* data, std::int64_t stride, std::int64_t count, Scalar* values) {
  with_element_type(dtype, [&]<class T>() {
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
  with_element_type(dtype, [&]<class T>() {
    for (std::int64_t i = 0; i < count; ++i) {
      const T element = values[i].to<T>();
      std::memcpy(data + i * stride, &element, sizeof element);
    }
  });
}

}  // namespace opsmith::detail
