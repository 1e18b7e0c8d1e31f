// The kernels of opsmith_gen/load/tensor.yaml, which every own Tensor class has.
#include <tuple>

#include "../../core/exchange.h"
#include "../../core/loops.h"
#include "../../core/rules.h"
#include "../dlpack.h"

namespace opsmith::own {
namespace {

template <class T>
T only_element(const Tensor& tensor) {
  OPSMITH_CHECK(tensor.numel() == 1, "the tensor must have one element, not ", tensor.numel());
  Scalar value;
  detail::load(tensor.dtype(), detail::impl(tensor).data(), 0, 1, &value);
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

std::tuple<std::int64_t, std::int64_t> dlpack_device(const Tensor&) { return {bind::dl::kCpu, 0}; }

AsDLPack to_dlpack(const Tensor& self, std::optional<std::int64_t> stream,
                   std::optional<Ints> max_version, std::optional<Ints> dl_device,
                   std::optional<bool> copy) {
  OPSMITH_CHECK(!stream, "'stream' must be None for a tensor on the CPU");
  OPSMITH_CHECK(!max_version || max_version->size() == 2, "'max_version' must be (major, minor)");
  if (dl_device && !detail::equal(*dl_device, Shape{bind::dl::kCpu, 0})) {
    OPSMITH_RAISE(Buffer, "the tensor is on the CPU, and cannot be exported to ", *dl_device);
  }
  const bool versioned = max_version && (*max_version)[0] >= 1;
  // torch 2.13 aborts the process when it imports a negative stride.
  if (copy != true && !has_negative_stride(self)) return {self, versioned, false};
  if (copy == false)
    OPSMITH_RAISE(Buffer, "a tensor with a negative stride is exported only as a copy");
  const Tensor duplicate = Tensor::empty(self.shape(), self.dtype());
  opsmith::copy(duplicate, self);
  return {duplicate, versioned, true};
}

}  // namespace opsmith::own
