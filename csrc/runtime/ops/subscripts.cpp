// `t[...]`, for reading and for writing.
#include <algorithm>

#include "base/tensors.h"
#include "dispatch/backends.h"
#include "kernels.h"
#include "maths/indexing.h"

namespace opsmith {
namespace {

using Kind = Subscript::Kind;

bool is_mask(const Subscript& item) {
  return item.kind == Kind::Array && item.array->dtype() == DType::Bool;
}

std::int64_t dims_taken(const Subscript& item) {
  if (is_mask(item)) return item.array->ndim();
  return item.kind != Kind::Ellipsis && item.kind != Kind::NewAxis;
}

// The tensor itself, or a copy on the model's device.
Tensor beside(const Tensor& model, const Tensor& tensor) {
  if (model.device() == tensor.device() && is_fake(model) == is_fake(tensor)) return tensor;
  return copy_at(detail::place_of(model), tensor, tensor.dtype(), MemoryFormat::Contiguous);
}

// `other` is the result of "index", or the values of "index_put_".
void index_on_device(const char* name, const Tensor& tensor, std::span<const DimIndex> indices,
                     const Tensor& other) {
  std::vector<OpsmithValue> by_dim(tensor.ndim(), device::box_none());
  for (const DimIndex& index : indices)
    by_dim[index.dim] = dispatch::Argument(index.positions).value;
  dispatch::call(detail::place_of(tensor), name, {tensor, device::box(by_dim), other});
}

Tensor take(const Tensor& source, std::span<const DimIndex> indices) {
  const Geometry geometry(source, indices);
  const Ints shape = geometry.shape;
  const Shape strides = rule::follow(shape, restrided(source, shape, geometry.base_strides),
                                     restrided(source, shape, geometry.index_strides));
  const Tensor result = empty_beside(source, shape, source.dtype(), strides);
  detail::place_of(source).is_cpu() ? take_at(source, indices, result)
                                    : index_on_device("index", source, indices, result);
  return result;
}

void put(const Tensor& target, std::span<const DimIndex> indices, const Tensor& source) {
  const Tensor values =
      broadcast_to(with_dtype(beside(target, apart_from(target, source)), target.dtype()),
                   Geometry(target, indices).shape);
  detail::place_of(target).is_cpu() ? put_at(target, indices, values)
                                    : index_on_device("index_put_", target, indices, values);
}

// Applies all that a view can express, and leaves an array of indices for each other dimension.
class Selection {
 public:
  Selection(const Tensor& tensor, Index index) : tensor_(tensor) {
    std::int64_t taken = 0, ellipses = 0;
    for (const Subscript& item : index)
      taken += dims_taken(item), ellipses += item.kind == Kind::Ellipsis;
    OPSMITH_CHECK_INDEX(taken <= tensor.ndim(), "there are ", taken,
                        " indices for a tensor with the shape ", tensor.shape());
    OPSMITH_CHECK_INDEX(ellipses <= 1, "an index can have only one `...`");
    for (const Subscript& item : index) apply(item, tensor.ndim() - taken);
    keep(tensor.ndim() - dim_);
  }

  Tensor view() const { return tensor_.as_strided(shape_, strides_, offset_); }

  std::vector<DimIndex> arrays;

 private:
  void apply(const Subscript& item, std::int64_t unnamed) {
    switch (item.kind) {
      case Kind::Integer:
        return pick(item.start);
      case Kind::Slice:
        return slice(item);
      case Kind::Ellipsis:
        return keep(unnamed);
      case Kind::NewAxis:
        return add_axis();
      case Kind::Array:
        return is_mask(item) ? mask(*item.array) : positions(*item.array);
    }
  }

  void keep(std::int64_t count) {
    shape_.append(tensor_.shape().subspan(dim_, count));
    strides_.append(tensor_.strides().subspan(dim_, count));
    dim_ += count;
  }

  void add_axis() {
    shape_.append(1);
    strides_.append(dim_ < tensor_.ndim() ? rule::multiply(tensor_.size(dim_), tensor_.stride(dim_))
                                          : 1);
  }

  void pick(std::int64_t index) {
    const std::int64_t size = tensor_.size(dim_);
    OPSMITH_CHECK_INDEX(index >= -size && index < size, "index ", index,
                        " is out of range for dimension ", dim_, " of length ", size);
    if (tensor_.numel()) offset_ += (index < 0 ? index + size : index) * tensor_.stride(dim_);
    ++dim_;
  }

  void slice(const Subscript& item) {
    const std::int64_t size = tensor_.size(dim_), stride = tensor_.stride(dim_),
                       is_back = item.step < 0;
    const auto clip = [&](std::int64_t at) {
      return std::clamp(at < 0 ? at + size : at, -is_back, size - is_back);
    };
    const std::int64_t start = clip(item.start),
                       span = is_back ? start - clip(item.stop) : clip(item.stop) - start;
    const std::int64_t length = span > 0 ? (span - 1) / std::abs(item.step) + 1 : 0;
    if (length && tensor_.numel()) offset_ += start * stride;
    std::int64_t step;
    shape_.append(length);
    // Only a step that is never taken can be too large.
    strides_.append(__builtin_mul_overflow(stride, item.step, &step) ||
                            std::abs(item.step) - size > INT32_MAX
                        ? stride
                        : step);
    ++dim_;
  }

  void positions(const Tensor& array) {
    OPSMITH_CHECK_INDEX(array.dtype() != DType::UInt8,
                        "an index of uint8 is a mask in PyTorch and positions in NumPy; convert it "
                        "to bool or int64");
    OPSMITH_CHECK_INDEX(rule::is_exact(array.dtype()), "an index must hold integers or bools, not ",
                        array.dtype());
    if (array.ndim() == 0 && detail::place_of(array).has_data()) return pick(index_of(array));
    arrays.push_back({rule::length(shape_), beside(tensor_, array), dim_});
    keep(1);
  }

  // One without dimensions adds an axis, and takes its one index or none.
  void mask(const Tensor& array) {
    const Ints covered = tensor_.shape().subspan(dim_, array.ndim());
    OPSMITH_CHECK_INDEX(detail::equal(array.shape(), covered), "a mask of the shape ",
                        array.shape(), " does not match ", covered, ", from dimension ", dim_);
    std::int64_t at = 0;
    for (const Tensor& column : where_indices(array)) {
      arrays.push_back({rule::length(shape_) + at, beside(tensor_, column), dim_ + at});
      ++at;
    }
    array.ndim() ? keep(array.ndim()) : add_axis();
  }

  const Tensor& tensor_;
  Shape shape_, strides_;
  std::int64_t offset_ = 0, dim_ = 0;
};

}  // namespace

Tensor get_item(const Tensor& self, Index index) {
  const Selection selection(self, index);
  return selection.arrays.empty() ? selection.view() : take(selection.view(), selection.arrays);
}

void set_item(const Tensor& self, Index index, Data value) {
  // There is nothing to write, so it does not matter which elements a mask would select.
  if (!detail::place_of(self).has_data() && std::ranges::any_of(index, is_mask)) return;
  const Selection selection(self, index);
  const Tensor target = selection.view();
  Tensor source = value.array ? *value.array : to_tensor(value, self.dtype());
  while (source.ndim() > 0 && source.size(0) == 1) source = select(source, 0, 0);
  selection.arrays.empty() ? assign(target, source) : put(target, selection.arrays, source);
}

}  // namespace opsmith
