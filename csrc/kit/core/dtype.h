// Element types, and the other enumerations that schemas use.
#pragma once

#include <cstdint>
#include <type_traits>

#include "float8.h"
#include "half.h"

// The table of dtypes, in the order of the generator's. Positions are the values in the back ends'
// C table, so a new row goes last. There is room for 64.
//
// Enumerator, name, element type, category, DLPack's code, and the struct module's format.
// clang-format off
#define OPSMITH_STANDARD_DTYPES(ROW)                                       \
  ROW(Bool,       "bool",       bool,                Bool,     6, "?")     \
  ROW(UInt8,      "uint8",      std::uint8_t,        Integer,  1, "B")     \
  ROW(UInt16,     "uint16",     std::uint16_t,       Integer,  1, "H")     \
  ROW(UInt32,     "uint32",     std::uint32_t,       Integer,  1, "I")     \
  ROW(UInt64,     "uint64",     std::uint64_t,       Integer,  1, sizeof(long) == 8 ? "L" : "Q") \
  ROW(Int8,       "int8",       std::int8_t,         Integer,  0, "b")     \
  ROW(Int16,      "int16",      std::int16_t,        Integer,  0, "h")     \
  ROW(Int32,      "int32",      std::int32_t,        Integer,  0, "i")     \
  ROW(Int64,      "int64",      std::int64_t,        Integer,  0, sizeof(long) == 8 ? "l" : "q") \
  ROW(Float16,    "float16",    Float16,             Floating, 2, "e")     \
  ROW(BFloat16,   "bfloat16",   BFloat16,            Floating, 4, nullptr) \
  ROW(Float32,    "float32",    float,               Floating, 2, "f")     \
  ROW(Float64,    "float64",    double,              Floating, 2, "d")     \
  ROW(Complex64,  "complex64",  ComplexPair<float>,  Complex,  5, "Zf")    \
  ROW(Complex128, "complex128", ComplexPair<double>, Complex,  5, "Zd")

// A library knows these only if it declares one, and the runtime never does.
#define OPSMITH_DTYPES(ROW)                                                \
  OPSMITH_STANDARD_DTYPES(ROW)                                             \
  ROW(Float8E4M3FN, "float8_e4m3fn", Float8E4M3FN,   Floating, 10, nullptr) \
  ROW(Float8E5M2,   "float8_e5m2",   Float8E5M2,     Floating, 12, nullptr)
// clang-format on

namespace opsmith {

enum class DType : std::uint8_t {
#define OPSMITH_ROW(enumerator, ...) enumerator,
  OPSMITH_DTYPES(OPSMITH_ROW)
#undef OPSMITH_ROW
};

// These two are in the order of their Python classes too.
enum class Layout : std::uint8_t { Strided, SparseCoo, SparseCsr, SparseCsc, SparseBsr, SparseBsc };
enum class MemoryFormat : std::uint8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

namespace detail {

// A value converts to a later category without losing its kind.
enum class Category : std::uint8_t { Bool, Integer, Floating, Complex };

// Tells std::complex without its header, which is slow to compile.
template <class T>
concept ComplexNumber = requires(T number) {
  typename T::value_type;
  number.imag();
};

// Has the layout of std::complex<T>.
template <class T>
struct ComplexPair {
  using value_type = T;
  T re, im;
  constexpr T real() const { return re; }
  constexpr T imag() const { return im; }
};

struct DTypeRow {
  const char* name;
  const char* format;  // Null if the buffer protocol and NumPy lack it.
  std::uint8_t itemsize;
  Category category;
  bool is_unsigned;
  std::uint8_t dlpack_code;
};

inline constexpr DTypeRow kDTypes[] = {
#define OPSMITH_ROW(enumerator, name, T, category, code, format)     \
  {name,                                                             \
   format,                                                           \
   sizeof(T),                                                        \
   Category::category,                                               \
   Category::category == Category::Integer && std::is_unsigned_v<T>, \
   code},
    OPSMITH_DTYPES(OPSMITH_ROW)
#undef OPSMITH_ROW
};
inline constexpr int kDTypeCount = sizeof kDTypes / sizeof(DTypeRow);

// A bit for each dtype.
using DTypeSet = std::uint64_t;
static_assert(kDTypeCount <= 64);

constexpr DTypeSet only(DType dtype) { return DTypeSet{1} << static_cast<int>(dtype); }
constexpr bool is_standard(DType dtype) { return dtype <= DType::Complex128; }
constexpr const DTypeRow& row_of(DType dtype) { return kDTypes[static_cast<int>(dtype)]; }

}  // namespace detail

constexpr const char* name(DType dtype) { return detail::row_of(dtype).name; }
constexpr std::int64_t itemsize(DType dtype) { return detail::row_of(dtype).itemsize; }

namespace detail {

constexpr Category category(DType dtype) { return row_of(dtype).category; }
constexpr bool is_unsigned(DType dtype) { return row_of(dtype).is_unsigned; }

// The size of the numbers that an element is made of.
constexpr std::int64_t part_size(DType dtype) {
  return itemsize(dtype) >> (category(dtype) == Category::Complex);
}

inline bool is_aligned(const void* address, DType dtype) {
  return (reinterpret_cast<std::uintptr_t>(address) & (part_size(dtype) - 1)) == 0;
}

// Orders dtypes by category, then with the unsigned first, and then by size.
constexpr bool is_narrower(DType a, DType b) {
  if (category(a) != category(b)) return category(a) < category(b);
  return is_unsigned(a) != is_unsigned(b) ? is_unsigned(a) : itemsize(a) < itemsize(b);
}

// `long long` is an Int64 though that is a `long`, and each library's complex type will do.
template <class T, class Element>
inline constexpr bool kIsStoredAs =
    std::is_same_v<T, Element> ||
    (sizeof(T) == sizeof(Element) &&
     ((ComplexNumber<T> && ComplexNumber<Element>) ||
      (std::is_integral_v<T> && std::is_integral_v<Element> && !std::is_same_v<T, bool> &&
       !std::is_same_v<Element, bool> && std::is_signed_v<T> == std::is_signed_v<Element>)));

template <class T>
consteval DType find_dtype() {
#define OPSMITH_ROW(enumerator, name, Element, ...) \
  if constexpr (kIsStoredAs<T, Element>) {          \
    return DType::enumerator;                       \
  } else
  OPSMITH_DTYPES(OPSMITH_ROW) { static_assert(sizeof(T) == 0, "T has no dtype"); }
#undef OPSMITH_ROW
}

// Calls `function.template operator()<T>()` with the element type of `dtype`, a standard one.
template <class Function>
constexpr decltype(auto) with_element_type(DType dtype, Function&& function) {
  switch (dtype) {
    default:
#define OPSMITH_ROW(enumerator, name, T, ...) \
  case DType::enumerator:                     \
    return function.template operator()<T>();
      OPSMITH_STANDARD_DTYPES(OPSMITH_ROW)
  }
}

template <class Function>
constexpr decltype(auto) with_any_element_type(DType dtype, Function&& function) {
  switch (dtype) {
    default:
      OPSMITH_DTYPES(OPSMITH_ROW)
#undef OPSMITH_ROW
  }
}

}  // namespace detail

template <class T>
inline constexpr DType dtype_of = detail::find_dtype<std::remove_const_t<T>>();

}  // namespace opsmith

#undef OPSMITH_DTYPES
#undef OPSMITH_STANDARD_DTYPES
