// Indices become offsets in a tensor of their own first. All are thus checked before anything is
// written, and none can change between its check and its use.
#include "maths/indexing.h"

#include "kit/core/overlap.h"
#include "offsets.h"
#include "reducing.h"

namespace opsmith {
namespace {

constexpr std::int64_t kOutOfRange = INT64_MIN;

struct AddOffset {
  std::int64_t size, step, least;
  OPSMITH_FUNCTION std::int64_t operator()(std::int64_t total, std::int64_t index) const {
    const std::int64_t offset =
        functor::Mul()(index < 0 ? functor::Add()(index, size) : index, step);
    return (index < least) | (index >= size) ? kOutOfRange : functor::Add()(total, offset);
  }
};

std::int64_t extreme_of(bool greatest, const Tensor& tensor) {
  const Tensor result = scratch({}, DType::Int64);
  reduce_extreme(greatest, target_of(result), tensor, kAllDims);
  return scalar_of(result).to<std::int64_t>();
}

// Sets `offsets` to `earlier` plus each index's distance along its dimension, in bytes.
void add_offsets(const Tensor& offsets, const Tensor& earlier, const Tensor& tensor,
                 const DimIndex& index, bool may_wrap) {
  const DType dtype = index.positions.dtype();
  OPSMITH_CHECK(detail::category(dtype) == detail::Category::Integer || offsets.numel() == 0,
                "'index' must hold integers, not ", dtype);
  if (offsets.numel() == 0) return;
  const std::int64_t size = tensor.size(index.dim),
                     least = may_wrap && dtype != DType::UInt64 ? -size : 0;
  const std::int64_t step =
      size > 1 && tensor.numel() ? tensor.stride(index.dim) * itemsize(tensor.dtype()) : 0;
  map<std::int64_t>(AddOffset{size, step, least}, offsets, earlier, index.positions);
  if (extreme_of(false, offsets) != kOutOfRange) return;
  const std::int64_t lowest = extreme_of(false, index.positions);
  OPSMITH_RAISE(Index, "index ", lowest < least ? lowest : extreme_of(true, index.positions),
                " is out of range for dimension ", index.shown_dim, " of length ", size);
}

// `base` and `offsets` have one shape. Each element lies at its address in one, plus the other.
struct Places {
  Tensor base, offsets;
};

Places places_of(const Tensor& tensor, std::span<const DimIndex> indices, bool may_wrap) {
  const Geometry geometry(tensor, indices);
  const Tensor offsets = scratch(geometry.common, DType::Int64);
  for (const DimIndex& index : indices) {
    add_offsets(offsets, &index == indices.data() ? detail::number(0) : offsets, tensor, index,
                may_wrap);
  }
  return {restrided(tensor, geometry.shape, geometry.base_strides),
          offsets.as_strided(geometry.shape, geometry.index_strides)};
}

// The places that `gather` and `scatter` name.
Places places_along(const Tensor& whole, std::int64_t dim, const Tensor& positions) {
  const Tensor tensor = at_least_1d(whole), index = at_least_1d(positions);
  dim = wrap_dim(dim, whole);
  if (index.numel() == 0) return {index, index};
  bool fits = index.ndim() == tensor.ndim();
  for (std::int64_t other = 0; fits && other < tensor.ndim(); ++other)
    fits = other == dim || index.size(other) <= tensor.size(other);
  OPSMITH_CHECK(fits, "an index of the shape ", positions.shape(), " does not fit in ",
                whole.shape(), " outside dimension ", dim);
  const Tensor offsets = scratch(index.shape(), DType::Int64);
  add_offsets(offsets, detail::number(0), tensor, {dim, index, dim}, false);
  Shape strides = tensor.strides();
  strides[dim] = 0;
  return {restrided(tensor, index.shape(), strides), offsets};
}

void scatter(const Tensor& self, std::int64_t dim, const Tensor& index, const Tensor& values,
             Joining joining, const Tensor& result) {
  const auto [base, offsets] = places_along(result, dim, index);
  const Tensor source = apart_from(result, values);
  if (!detail::is_same_view(result, self)) copy(result, self);
  if (index.numel()) backend::put(joining, base, offsets, source);
}

Tensor fitted_source(const Tensor& self, const Tensor& positions, const Tensor& src) {
  OPSMITH_CHECK(src.dtype() == self.dtype(), "'src' has the dtype ", src.dtype(),
                ", but the tensor has ", self.dtype());
  const Tensor source = at_least_1d(src), index = at_least_1d(positions);
  if (index.numel() == 0) return source;
  bool fits = index.ndim() == source.ndim();
  for (std::int64_t dim = 0; fits && dim < index.ndim(); ++dim)
    fits = index.size(dim) <= source.size(dim);
  OPSMITH_CHECK(fits, "an index of the shape ", positions.shape(),
                " does not fit in 'src', which has ", src.shape());
  return source.as_strided(index.shape(), source.strides());
}

Joining joining_of(std::optional<ScatterReduce> reduce) {
  return !reduce                        ? Joining::Replace
         : reduce == ScatterReduce::Add ? Joining::Add
                                        : Joining::Multiply;
}

}  // namespace

void take_at(const Tensor& source, std::span<const DimIndex> indices, const Tensor& result) {
  const auto [base, offsets] = places_of(source, indices, true);
  backend::take(result, base, offsets);
}

void put_at(const Tensor& target, std::span<const DimIndex> indices, const Tensor& values) {
  const auto [base, offsets] = places_of(target, indices, true);
  backend::put(Joining::Replace, base, offsets, values);
}

void index_select_kernel(const Tensor& self, std::int64_t dim, const Tensor& index,
                         const Tensor& result) {
  dim = wrap_dim(dim, self);
  const DimIndex indices[] = {{dim, at_least_1d(index), dim}};
  const auto [base, offsets] = places_of(at_least_1d(self), indices, false);
  backend::take(at_least_1d(result), base, offsets);
}

void gather_kernel(const Tensor& self, std::int64_t dim, const Tensor& index, bool,
                   const Tensor& result) {
  const auto [base, offsets] = places_along(self, dim, index);
  if (index.numel()) backend::take(at_least_1d(result), base, offsets);
}

void scatter_src_kernel(const Tensor& self, std::int64_t dim, const Tensor& index,
                        const Tensor& src, std::optional<ScatterReduce> reduce,
                        const Tensor& result) {
  scatter(self, dim, index, fitted_source(self, index, src), joining_of(reduce), result);
}

void scatter_value_kernel(const Tensor& self, std::int64_t dim, const Tensor& index, Scalar value,
                          std::optional<ScatterReduce> reduce, const Tensor& result) {
  const Tensor one = scratch({}, self.dtype());
  check_fits(value, self.dtype());
  fill(one, value);
  scatter(self, dim, index, one, joining_of(reduce), result);
}

void scatter_add_kernel(const Tensor& self, std::int64_t dim, const Tensor& index,
                        const Tensor& src, const Tensor& result) {
  scatter(self, dim, index, fitted_source(self, index, src), Joining::Add, result);
}

}  // namespace opsmith
