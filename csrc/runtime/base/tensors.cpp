#include "tensors.h"

#include "kit/core/overlap.h"

namespace opsmith {

void check_options(std::optional<Layout> layout, bool pin_memory) {
  OPSMITH_CHECK(!layout || layout == Layout::Strided, "'layout' must be strided");
  OPSMITH_CHECK(!pin_memory, "'pin_memory' must be False: copies between devices always wait");
}

Tensor empty_beside(const Tensor& model, Ints shape, DType dtype, Ints strides) {
  return detail::empty_at(detail::place_of(model), shape, strides, dtype);
}

Tensor copy_of(const Tensor& tensor, DType dtype, std::optional<MemoryFormat> format) {
  return copy_at(detail::place_of(tensor), tensor, dtype, format);
}

Tensor copy_at(detail::Place place, const Tensor& tensor, DType dtype,
               std::optional<MemoryFormat> format) {
  const Ints shape = tensor.shape();
  const Tensor result =
      detail::empty_at(place, shape, rule::preserve(shape, tensor, format), dtype);
  copy(result, tensor);
  return result;
}

void assign(const Tensor& target, const Tensor& source) {
  if (!detail::is_same_view(target, source)) copy(target, apart_from(target, source));
}

Tensor with_dtype(const Tensor& tensor, DType dtype) {
  return tensor.dtype() == dtype ? tensor : copy_of(tensor, dtype);
}

Tensor in_rows(const Tensor& tensor, DType dtype) {
  return tensor.dtype() == dtype && tensor.is_contiguous()
             ? tensor
             : copy_of(tensor, dtype, MemoryFormat::Contiguous);
}

Tensor apart_from(const Tensor& target, const Tensor& tensor) {
  return detail::may_overlap(target, tensor) ? copy_of(tensor, tensor.dtype()) : tensor;
}

Scalar scalar_of(const Tensor& tensor) {
  OPSMITH_CHECK(tensor.numel() == 1, "the tensor must have one element, not ", tensor.numel());
  Scalar value;
  detail::load(tensor.dtype(), detail::impl(detail::on_cpu(tensor)).data(), 0, 1, &value);
  return value;
}

std::int64_t index_of(const Tensor& tensor) {
  const Scalar value = scalar_of(tensor);
  return value.dtype() == DType::UInt64 ? INT64_MAX : value.to<std::int64_t>();
}

void check_fits(const Scalar& value, DType dtype) {
  if (detail::fits(value, dtype)) return;
  OPSMITH_CHECK(!value.is_complex(), "a complex value does not fit in ", dtype);
  OPSMITH_CHECK(value.dtype() != DType::Int64, "the value ", value.to<std::int64_t>(),
                " does not fit in ", dtype);
  OPSMITH_RAISE(Value, "the value ", value.to<double>(), " does not fit in ", dtype);
}

std::uint64_t dim_mask(const Tensor& tensor, std::optional<Ints> dims) {
  if (!dims || dims->empty()) return ~std::uint64_t{0};
  std::uint64_t mask = 0;
  for (const std::int64_t dim : *dims) {
    const auto bit = std::uint64_t{1} << wrap_dim(dim, tensor);
    OPSMITH_CHECK(!(mask & bit), "dimension ", dim, " is given twice");
    mask |= bit;
  }
  return mask;
}

}  // namespace opsmith
