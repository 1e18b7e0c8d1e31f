// The kernels of opsmith_gen/loader/tensor.yaml, which every own Tensor class has.
#include <tuple>

#include "../../bind/dlpack.h"
#include "../../bind/extension.h"
#include "../../core/layout.h"
#include "../../core/promotion.h"

namespace opsmith::own {
namespace {

template <class T>
T only_element(const Tensor& tensor) {
  OPSMITH_CHECK(tensor.numel() == 1, "the tensor must have one element, not ", tensor.numel());
  Scalar value;
  detail::load(tensor.dtype(), detail::impl(detail::on_cpu(tensor)).data(), 0, 1, &value);
  OPSMITH_CHECK(detail::fits(value, dtype_of<T>), "the element does not fit in ", dtype_of<T>);
  return value.to<T>();
}

bool has_negative_stride(const Tensor& tensor) {
  for (const std::int64_t stride : tensor.strides()) {
    if (stride < 0) return true;
  }
  return false;
}

}  // namespace

Tensor construct(Nested data, std::optional<DType> dtype) {
  Tensor tensor = Tensor::empty(data.shape, dtype.value_or(rule::default_dtype()));
  for (const Scalar& value : data.values) {
    OPSMITH_CHECK(detail::fits(value, tensor.dtype()), "element ", &value - data.values.data(),
                  value.is_complex() ? " is complex, and" : "", " does not fit in ",
                  tensor.dtype());
  }
  detail::store(tensor.dtype(), detail::impl(tensor).data(), itemsize(tensor.dtype()),
                tensor.numel(), data.values.data());
  return tensor;
}

Shape get_shape(const Tensor& self) { return self.shape(); }
std::int64_t get_ndim(const Tensor& self) { return self.ndim(); }
DType get_dtype(const Tensor& self) { return self.dtype(); }
Device get_device(const Tensor& self) { return self.device(); }
AsNested to_list(const Tensor& self) { return {self}; }

bool is_nonzero(const Tensor& self) { return only_element<bool>(self); }
std::int64_t to_int(const Tensor& self) { return only_element<std::int64_t>(self); }
double to_float(const Tensor& self) { return only_element<double>(self); }

std::tuple<std::int64_t, std::int64_t> dlpack_device(const Tensor& self) {
  return {bind::dlpack_device_type(self),
          detail::place_of(self).is_cpu() ? 0 : self.device().index};
}

AsDLPack to_dlpack(const Tensor& self, std::optional<std::int64_t> stream,
                   std::optional<Ints> max_version, std::optional<Ints> dl_device,
                   std::optional<bool> copy) {
  const auto [type, index] = dlpack_device(self);
  OPSMITH_CHECK(!max_version || max_version->size() == 2, "'max_version' must be (major, minor)");
  const bool versioned = max_version && (*max_version)[0] >= 1;
  const bool moves = dl_device && !detail::equal(*dl_device, Shape{type, index});
  if (moves && (copy == false || !detail::equal(*dl_device, Shape{bind::dl::kCpu, 0}))) {
    OPSMITH_RAISE(Buffer, "the tensor is on ", self.device(), ", and cannot be exported to ",
                  *dl_device);
  }
  // torch 2.13 aborts the process when it imports a negative stride.
  const bool copies = moves || copy == true || has_negative_stride(self);
  if (copies && copy == false)
    OPSMITH_RAISE(Buffer, "a tensor with a negative stride is exported only as a copy");
  const Tensor lent = copies ? detail::empty_at(moves ? detail::Place() : detail::place_of(self),
                                                self.shape(), {}, self.dtype())
                             : self;
  if (copies) opsmith::copy(lent, self);
  if (detail::place_of(lent).is_cpu()) {
    OPSMITH_CHECK(!stream, "'stream' must be None for a tensor on the CPU");
  } else {
    bind::extension->lend_to_stream(lent, stream);
  }
  return {lent, versioned, copies};
}

}  // namespace opsmith::own
