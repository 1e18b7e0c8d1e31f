// What `result` rules compile to. Only generated code calls these.
#pragma once

#include <initializer_list>
#include <optional>

#include "tensor.h"

namespace opsmith::rule {

using Tensors = std::initializer_list<const Tensor*>;

inline Ints like(const Tensor& tensor) { return tensor.shape(); }

Shape broadcast_all(Tensors tensors);

template <class... T>
Shape broadcast(const T&... tensors) {
  return broadcast_all({&tensors...});
}

inline Shape broadcast(const Tensor& a, const Tensor& b) {
  return detail::equal(a.shape(), b.shape()) ? Shape(a.shape()) : broadcast_all({&a, &b});
}

// None, or an empty list, reduces every dimension.
Shape reduce(const Tensor& tensor, std::optional<Ints> dims, bool keepdim);
Shape reduce(const Tensor& tensor, std::optional<std::int64_t> dim, bool keepdim);
inline Shape reduce(const Tensor& tensor, std::nullopt_t, bool keepdim) {
  return reduce(tensor, Ints(), keepdim);
}

Shape resize(const Tensor& tensor, std::int64_t dim, std::int64_t size);

template <class... Parts>
Shape sizes(const Parts&... parts) {
  Shape shape;
  (shape.append(parts), ...);
  return shape;
}

// These follow Python, but raise ValueError where 64 bits overflow or a divisor is 0.
std::int64_t add(std::int64_t a, std::int64_t b);
std::int64_t subtract(std::int64_t a, std::int64_t b);
std::int64_t multiply(std::int64_t a, std::int64_t b);
std::int64_t floor_divide(std::int64_t a, std::int64_t b);
std::int64_t modulo(std::int64_t a, std::int64_t b);
// For solving `x * b == a`, which any x does if b is 0.
inline std::int64_t quotient(std::int64_t a, std::int64_t b) { return b ? floor_divide(a, b) : 0; }
inline std::int64_t min(std::int64_t a, std::int64_t b) { return a < b ? a : b; }
inline std::int64_t max(std::int64_t a, std::int64_t b) { return a < b ? b : a; }

inline Ints shape(const Tensor& tensor) { return tensor.shape(); }
inline std::int64_t numel(const Tensor& tensor) { return tensor.numel(); }
inline std::int64_t length(Ints sizes) { return static_cast<std::int64_t>(sizes.size()); }
inline std::int64_t item(Ints sizes, std::int64_t i) { return sizes[wrap_dim(i, length(sizes))]; }
Ints slice(Ints sizes, std::optional<std::int64_t> begin, std::optional<std::int64_t> end);

}  // namespace opsmith::rule
