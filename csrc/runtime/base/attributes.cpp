#include "kernels.h"
#include "tensors.h"

namespace opsmith {

Shape size(const Tensor& self) { return self.shape(); }
std::int64_t size_int(const Tensor& self, std::int64_t dim) { return self.size(dim); }

std::vector<std::int64_t> stride(const Tensor& self) {
  return {self.strides().begin(), self.strides().end()};
}
std::int64_t stride_int(const Tensor& self, std::int64_t dim) { return self.stride(dim); }

std::int64_t dim(const Tensor& self) { return self.ndim(); }
std::int64_t numel(const Tensor& self) { return self.numel(); }
std::int64_t element_size(const Tensor& self) { return itemsize(self.dtype()); }
bool is_read_only(const Tensor& self) { return self.is_read_only(); }
bool is_cpu(const Tensor& self) { return self.device().type == DeviceType::CPU; }
bool is_cuda(const Tensor& self) { return self.device().type == DeviceType::CUDA; }
bool is_meta(const Tensor& self) { return self.device().type == DeviceType::Meta; }
bool is_fake(const Tensor& self) { return detail::place_of(self).is_fake; }
Layout layout(const Tensor& self) { return detail::impl(self).storage->layout; }
Scalar item(const Tensor& self) { return scalar_of(self); }

std::int64_t length(const Tensor& self) {
  OPSMITH_CHECK(self.ndim() > 0, "a tensor without dimensions has no length");
  return self.size(0);
}

std::int64_t storage_offset(const Tensor& self) {
  const detail::TensorImpl& impl = detail::impl(self);
  return (impl.origin - impl.storage->begin) / itemsize(self.dtype());
}

std::int64_t data_ptr(const Tensor& self) {
  return detail::place_of(self).has_data()
             ? reinterpret_cast<std::intptr_t>(detail::impl(self).data())
             : 0;
}

bool is_floating_point(const Tensor& self) {
  return detail::category(self.dtype()) == detail::Category::Floating;
}
bool is_complex(const Tensor& self) {
  return detail::category(self.dtype()) == detail::Category::Complex;
}

}  // namespace opsmith
