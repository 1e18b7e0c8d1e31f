// Builds sparse tensors from their parts, which are shared where they can be.
#include "base/tensors.h"
#include "conversions.h"
#include "dispatch/modes.h"
#include "kernels.h"

namespace opsmith {
namespace {

using sparse::Sparse;
using Size = std::optional<Ints>;
using Flag = std::optional<bool>;

// The parts that are no arrays go to the device of the first that is one.
class Reader {
 public:
  Reader(std::initializer_list<const Data*> parts, std::optional<Device> device) : device_(device) {
    for (const Data* part : parts) {
      if (part->array && !for_lists_) for_lists_ = part->array->device();
    }
  }

  Tensor operator()(const Data& data, std::optional<DType> dtype) const {
    return alias_of(
        asarray(data, dtype, device_ || data.array ? device_ : for_lists_, std::nullopt));
  }

  // Lists have no dtype of their own, and so take `wanted` if they hold only integers.
  Tensor indices(const Data& data, DType wanted) const {
    const bool is_integer = detail::category(data.dtype) == detail::Category::Integer;
    const bool is_empty = detail::checked_numel(data.shape, DType::Bool) == 0;
    return (*this)(data, !data.array && (is_integer || is_empty) ? wanted : data.dtype);
  }

 private:
  std::optional<Device> device_, for_lists_;
};

Sparse checked(Sparse parts, Size size, Flag checks) {
  check_structure(parts);
  parts.shape = size ? Shape(*size) : infer_shape(parts);
  check_shape(parts);
  if (checks.value_or(true)) check_indices(parts);
  return parts;
}

Sparse coo(const Data& indices, const Data& values, std::optional<DType> dtype,
           std::optional<Device> device, Flag is_coalesced) {
  const Reader read({&values, &indices}, device);
  Tensor positions = read.indices(indices, DType::Int64);
  const DType given = positions.dtype();
  if (detail::category(given) == detail::Category::Integer && given != DType::UInt64)
    positions = with_dtype(positions, DType::Int64);
  const bool has_few = positions.ndim() == 2 && positions.size(1) < 2;
  return {Layout::SparseCoo,   {},
          std::nullopt,        positions,
          read(values, dtype), is_coalesced.value_or(has_few)};
}

Sparse compressed(std::optional<Layout> layout, const Data& pointers, const Data& indices,
                  const Data& values, std::optional<DType> dtype, std::optional<Device> device) {
  OPSMITH_CHECK(layout > Layout::SparseCoo,
                "'layout' must be sparse_csr, sparse_csc, sparse_bsr or sparse_bsc, not ",
                layout ? sparse::name(*layout) : "None");
  const Reader read({&values, &pointers, &indices}, device);
  const DType given = pointers.array ? pointers.dtype : indices.dtype;
  const DType wanted = given == DType::Int32 ? given : DType::Int64;
  return {*layout,
          {},
          read.indices(pointers, wanted),
          read.indices(indices, wanted),
          read(values, dtype)};
}

void check_sparse_options(std::optional<Layout> given, Layout layout, bool pin_memory) {
  OPSMITH_CHECK(given.value_or(layout) == layout, "'layout' must be ", sparse::name(layout),
                ", not ", sparse::name(*given));
  check_options(std::nullopt, pin_memory);
}

}  // namespace

Tensor sparse_coo_tensor(Data indices, Data values, Size size, std::optional<DType> dtype,
                         std::optional<Device> device, bool pin_memory, bool, Flag checks,
                         Flag is_coalesced) {
  check_options(std::nullopt, pin_memory);
  return wrap(checked(coo(indices, values, dtype, device, is_coalesced), size, checks));
}

Tensor sparse_coo_tensor_empty(Ints size, std::optional<DType> dtype, std::optional<Device> device,
                               bool pin_memory, bool, Flag, Flag) {
  check_options(std::nullopt, pin_memory);
  const detail::Place place = dispatch::place_for(device.value_or(Device()));
  const Tensor indices = detail::empty_at(place, Shape{std::ssize(size), 0}, {}, DType::Int64);
  const Tensor values = empty_beside(indices, Shape{0}, dtype.value_or(rule::default_dtype()));
  return wrap(checked({Layout::SparseCoo, {}, std::nullopt, indices, values}, size, false));
}

void sparse_validate_coo_args(Data indices, Data values, Size size, Flag is_coalesced) {
  checked(coo(indices, values, std::nullopt, std::nullopt, is_coalesced), size, true);
}

Tensor sparse_compressed_tensor(Data pointers, Data indices, Data values, Size size,
                                std::optional<DType> dtype, std::optional<Layout> layout,
                                std::optional<Device> device, bool pin_memory, bool, Flag checks) {
  check_options(std::nullopt, pin_memory);
  return wrap(checked(compressed(layout, pointers, indices, values, dtype, device), size, checks));
}

void sparse_validate_compressed_args(Data pointers, Data indices, Data values, Size size,
                                     std::optional<Layout> layout) {
  checked(compressed(layout, pointers, indices, values, std::nullopt, std::nullopt), size, true);
}

#define OPSMITH_COMPRESSED(name, Enumerator)                                                      \
  Tensor sparse_##name##_tensor(Data pointers, Data indices, Data values, Size size,              \
                                std::optional<DType> dtype, std::optional<Layout> layout,         \
                                std::optional<Device> device, bool pin_memory, bool,              \
                                Flag checks) {                                                    \
    check_sparse_options(layout, Layout::Enumerator, pin_memory);                                 \
    return wrap(checked(compressed(Layout::Enumerator, pointers, indices, values, dtype, device), \
                        size, checks));                                                           \
  }                                                                                               \
  void sparse_validate_##name##_args(Data pointers, Data indices, Data values, Size size) {       \
    sparse_validate_compressed_args(pointers, indices, values, size, Layout::Enumerator);         \
  }

OPSMITH_COMPRESSED(csr, SparseCsr)
OPSMITH_COMPRESSED(csc, SparseCsc)
OPSMITH_COMPRESSED(bsr, SparseBsr)
OPSMITH_COMPRESSED(bsc, SparseBsc)

}  // namespace opsmith
