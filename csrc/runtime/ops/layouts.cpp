// The order of dimensions in memory.
#include "base/tensors.h"
#include "kernels.h"

namespace opsmith {
namespace {

Shape order_of(const Tensor& tensor) {
  const bool is_plain = tensor.is_contiguous();
  if (is_plain != is_contiguous(tensor, MemoryFormat::ChannelsLast)) {
    return rule::format_order(tensor.ndim(),
                              is_plain ? MemoryFormat::Contiguous : MemoryFormat::ChannelsLast);
  }
  const Tensor* const tensors[] = {&tensor};
  return rule::memory_order(tensor.shape(), tensors);
}

bool has_one_order(const Tensor& tensor) {
  for (std::int64_t dim = 0; dim < tensor.ndim(); ++dim) {
    if (tensor.size(dim) == 1 || (tensor.stride(dim) == 0 && tensor.ndim() > 1)) return false;
    for (std::int64_t other = 0; other < dim; ++other) {
      if (std::abs(tensor.stride(other)) == std::abs(tensor.stride(dim))) return false;
    }
  }
  return true;
}

}  // namespace

bool is_contiguous(const Tensor& self, MemoryFormat format) {
  if (format == MemoryFormat::Contiguous || format == MemoryFormat::Preserve)
    return self.is_contiguous();
  return self.ndim() == (format == MemoryFormat::ChannelsLast ? 4 : 5) &&
         rule::is_dense(self, rule::format_order(self.ndim(), format));
}

std::vector<std::int64_t> dim_order(const Tensor& self, bool ambiguity_check) {
  if (ambiguity_check) return dim_order_formats(self, {});
  const Shape order = order_of(self);
  return {order.begin(), order.end()};
}

std::vector<std::int64_t> dim_order_formats(const Tensor& self,
                                            std::span<const MemoryFormat> formats) {
  if (has_one_order(self)) return dim_order(self, false);
  std::optional<MemoryFormat> found;
  bool is_one = true;
  for (const MemoryFormat format : formats) {
    if (format == MemoryFormat::Preserve || !is_contiguous(self, format)) continue;
    is_one = is_one && found.value_or(format) == format;
    found = format;
  }
  OPSMITH_CHECK(found && is_one, "the order is ambiguous for the shape ", self.shape(),
                " and the strides ", self.strides(),
                formats.empty() ? "" : ", which are not those of exactly one of the formats");
  const Shape order = rule::format_order(self.ndim(), *found);
  return {order.begin(), order.end()};
}

Shape empty_permuted_strides(Ints size, Ints physical_layout, std::optional<DType>,
                             std::optional<Layout>, std::optional<Device>, bool, bool) {
  OPSMITH_CHECK(physical_layout.size() == size.size(), "'physical_layout' has ",
                physical_layout.size(), " dimensions, but 'size' has ", size.size());
  Shape order = physical_layout;
  std::uint64_t seen = 0;
  for (std::size_t at = 0; at < order.size(); ++at) {
    order[at] = wrap_dim(order[at], static_cast<std::int64_t>(size.size()));
    OPSMITH_CHECK(!(seen >> order[at] & 1), "dimension ", physical_layout[at], " is given twice");
    seen |= std::uint64_t{1} << order[at];
  }
  return rule::dense_strides(size, order);
}

Shape new_empty_strided_strides(const Tensor&, Ints size, Ints stride, std::optional<DType>,
                                std::optional<Layout>, std::optional<Device>, bool, bool) {
  OPSMITH_CHECK(size.size() == stride.size(), "the shape ", size, " and the strides ", stride,
                " differ in length");
  return stride;
}

}  // namespace opsmith
