// The dtypes that `result` rules give.
#pragma once

#include <optional>

#include "tensor.h"

namespace opsmith::rule {

// The dtype of a new tensor that nothing else decides, and of a Python float.
DType default_dtype();
void set_default_dtype(DType dtype);

inline DType dtype(const Tensor& tensor) { return tensor.dtype(); }
inline DType dtype(const std::optional<Tensor>& given) { return given->dtype(); }
inline DType dtype(std::span<const Tensor> tensors) {
  OPSMITH_CHECK(!tensors.empty(), "the list of tensors is empty, so the result has no dtype");
  return tensors[0].dtype();
}

// What a Python number becomes where it decides the category.
DType natural(DType dtype, DType default_float = default_dtype());

// Raises for a signed integer with an unsigned one wider than a byte, as PyTorch does.
DType promote_pair(DType a, DType b);

// PyTorch's promotion: a tensor with dimensions outranks one without, and that a Python number,
// unless the lesser is of a later category.
class Promotion {
 public:
  explicit Promotion(DType default_float = default_dtype()) : default_float_(default_float) {}

  void add(const Tensor& tensor);
  void add(const Scalar& number) { add(0, natural(number.dtype(), default_float_)); }
  template <class T>
  void add(const std::optional<T>& operand) {
    if (operand) add(*operand);
  }
  template <class T>
  void add(std::span<const T> operands) {
    for (const T& operand : operands) add(operand);
  }

  DType result() const;

 private:
  void add(int rank, DType dtype);

  DType default_float_;
  std::optional<DType> by_rank_[3];  // Numbers, tensors without dimensions, and the rest.
};

template <class... Operands>
DType promote(const Operands&... operands) {
  Promotion promotion;
  (promotion.add(operands), ...);
  return promotion.result();
}

inline DType promote(const Tensor& a, const Tensor& b) {
  return a.dtype() == b.dtype() && a.ndim() ? a.dtype() : promote<Tensor, Tensor>(a, b);
}

inline bool is_exact(DType dtype) { return detail::category(dtype) <= detail::Category::Integer; }
inline DType floating(DType dtype) { return is_exact(dtype) ? default_dtype() : dtype; }
inline DType widened(DType dtype) { return is_exact(dtype) ? DType::Int64 : dtype; }

constexpr DType real(DType dtype) {
  return dtype == DType::Complex64    ? DType::Float32
         : dtype == DType::Complex128 ? DType::Float64
                                      : dtype;
}

}  // namespace opsmith::rule
