// Clones, and copies that change the dtype, the device or the order in memory.
#include "base/tensors.h"
#include "cpu/storage.h"
#include "dispatch/modes.h"
#include "kernels.h"
#include "kit/core/overlap.h"

namespace opsmith {
namespace {

using Format = std::optional<MemoryFormat>;

}  // namespace

Tensor contiguous(const Tensor& self, MemoryFormat format) {
  if (is_contiguous(self, format)) return self;
  OPSMITH_CHECK(format != MemoryFormat::Preserve, "preserve_format does not apply here");
  return copy_of(self, self.dtype(), format);
}

void clone(const Tensor& self, Format, const Tensor& result) { copy(result, self); }

Tensor to_dtype(const Tensor& self, DType dtype, bool, bool copy, Format format) {
  const bool keeps_format =
      !format || format == MemoryFormat::Preserve || is_contiguous(self, *format);
  return !copy && dtype == self.dtype() && keeps_format ? self : copy_of(self, dtype, format);
}

Tensor to_device(const Tensor& self, std::optional<Device> device, std::optional<DType> dtype,
                 bool non_blocking, bool copy, Format format) {
  const detail::Place place =
      device ? dispatch::place_for(*device, is_fake(self)) : detail::place_of(self);
  if (place.device == self.device())
    return to_dtype(self, dtype.value_or(self.dtype()), non_blocking, copy, format);
  return copy_at(place, self, dtype.value_or(self.dtype()), format);
}

Tensor to_other(const Tensor& self, const Tensor& other, bool non_blocking, bool copy,
                Format format) {
  return to_device(self, other.device(), other.dtype(), non_blocking, copy, format);
}

Tensor to_cpu(const Tensor& self, Format format) {
  return to_device(self, Device(), std::nullopt, false, false, format);
}

Tensor to_cuda(const Tensor& self, std::optional<Device> device, bool non_blocking, Format format) {
  OPSMITH_CHECK(!device || device->type == DeviceType::CUDA, "'device' must be a CUDA device, not ",
                *device);
  return to_device(self, device.value_or(Device{DeviceType::CUDA}), std::nullopt, non_blocking,
                   false, format);
}

Tensor to_cuda_index(const Tensor& self, std::int64_t index, bool non_blocking, Format format) {
  OPSMITH_CHECK(index >= 0 && index <= INT8_MAX, "a device's index must be from 0 to 127, not ",
                index);
  return to_cuda(self, Device{DeviceType::CUDA, static_cast<std::int8_t>(index)}, non_blocking,
                 format);
}

Tensor lazy_clone(const Tensor& self) {
  const std::optional<Tensor> twin =
      detail::may_overlap_itself(self) ? std::nullopt : cpu::share_until_written(self);
  return twin ? *twin : copy_of(self, self.dtype());
}

bool is_cow(const Tensor& self) { return cpu::is_shared(self); }

}  // namespace opsmith
