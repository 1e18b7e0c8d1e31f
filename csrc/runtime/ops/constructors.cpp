#include <cstring>

#include "base/tensors.h"
#include "dispatch/backends.h"
#include "dispatch/memory.h"
#include "dispatch/modes.h"
#include "kernels.h"

namespace opsmith {
namespace {

Device device_of(const Data& data) { return data.array ? data.array->device() : Device(); }

// An array is copied under the mode. Other data is built on the CPU, and moved to its device either
// before the mode is handed it or after.
Tensor build(const Data& data, DType dtype, std::optional<Device> wanted) {
  const Device device = wanted.value_or(device_of(data));
  if (data.array)
    return copy_at(dispatch::place_for(device, is_fake(*data.array)),
                   dispatch::watched(*data.array), dtype);
  const Tensor built = to_tensor(data, dtype);
  const auto move = [&](const Tensor& tensor, detail::Place place) {
    return place.device == tensor.device() ? tensor : copy_at(place, tensor, dtype);
  };
  if (only_lift_cpu_tensors()) return move(lift_fresh(built), dispatch::place_for(device));
  return lift_fresh(move(built, dispatch::resolve({device})));
}

Tensor unset(Ints size, DType dtype, Device device, bool is_from_fake = false) {
  return detail::empty_at(dispatch::place_for(device, is_from_fake), size, {}, dtype);
}

}  // namespace

Tensor construct_empty() { return unset(Shape{0}, rule::default_dtype(), Device()); }

Tensor construct_sized(Ints size, std::optional<DType> dtype, std::optional<Device> device) {
  return unset(size, dtype.value_or(rule::default_dtype()), device.value_or(Device()));
}

Tensor construct(Data data, std::optional<DType> dtype, std::optional<Device> device) {
  OPSMITH_CHECK(dtype || rule::real(data.dtype) == data.dtype,
                "the data is complex, and does not fit in ", rule::default_dtype());
  return build(data, dtype.value_or(rule::default_dtype()), device);
}

Tensor tensor(Data data, std::optional<DType> dtype, std::optional<Device> device, bool pin_memory,
              bool) {
  check_options(std::nullopt, pin_memory);
  return build(data, dtype.value_or(data.dtype), device);
}

Tensor as_tensor(Data data, std::optional<DType> dtype, std::optional<Device> device) {
  return asarray(data, dtype, device, std::nullopt);
}

Tensor asarray(Data data, std::optional<DType> dtype, std::optional<Device> device,
               std::optional<bool> copy) {
  const bool moves = data.array && device &&
                     dispatch::place_for(*device, is_fake(*data.array)).device != device_of(data);
  const char* obstacle = !data.array    ? "it is no array"
                         : data.is_copy ? "its byte order or alignment is not the machine's"
                         : dtype && dtype != data.dtype ? "its dtype differs"
                         : moves                        ? "it is on another device"
                                                        : nullptr;
  OPSMITH_CHECK(!obstacle || copy != false,
                "'copy' is False, but the data cannot be shared: ", obstacle);
  if (obstacle || copy == true) return build(data, dtype.value_or(data.dtype), device);
  return dispatch::watched(*data.array);
}

Tensor asarray_requires_grad(Data data, std::optional<DType> dtype, std::optional<Device> device,
                             std::optional<bool> copy, bool requires_grad) {
  const Tensor result = asarray(data, dtype, device, copy);
  // The argument itself must not start to require grad.
  return requires_grad ? alias_of(result) : result;
}

Tensor from_dlpack(const Tensor& source, std::optional<Device> device, std::optional<bool> copy) {
  Data data;
  data.array = &source;
  data.dtype = source.dtype();
  return asarray(data, std::nullopt, device, copy);
}

Tensor frombuffer(Bytes buffer, DType dtype, std::int64_t count, std::int64_t offset, bool) {
  const std::int64_t bytes = buffer.tensor->numel(), size = itemsize(dtype);
  OPSMITH_CHECK(offset >= 0 && offset <= bytes, "'offset' is ", offset, ", but the buffer has ",
                bytes, " bytes");
  OPSMITH_CHECK(count >= -1, "'count' must be -1 or more, not ", count);
  OPSMITH_CHECK(count >= 0 || (bytes - offset) % size == 0, "the ", bytes - offset,
                " bytes after the offset are not a whole number of ", dtype);
  OPSMITH_CHECK(count <= (bytes - offset) / size, "'count' is ", count, ", but only ",
                (bytes - offset) / size, " of ", dtype, " follow the offset");
  const Shape shape{count < 0 ? (bytes - offset) / size : count};
  const detail::TensorImpl& source = detail::impl(*buffer.tensor);
  char* first = source.origin + offset;
  if (shape[0] == 0 || detail::is_aligned(first, dtype)) {
    // The storage is this call's alone, and views count their offsets from its start.
    source.storage->begin = first;
    return place(source.storage, first, shape, Shape{1}, dtype);
  }
  const Tensor aligned = Tensor::empty(shape, dtype);
  std::memcpy(detail::writable_data(aligned), first, shape[0] * size);
  detail::impl(aligned).storage->read_only = true;
  return aligned;
}

Tensor new_tensor(const Tensor& self, Data data, std::optional<DType> dtype,
                  std::optional<Device> device, bool pin_memory, bool) {
  if (is_fake(self))
    return unset(data.shape, dtype.value_or(self.dtype()), device.value_or(self.device()), true);
  return tensor(data, dtype.value_or(self.dtype()), device.value_or(self.device()), pin_memory,
                false);
}

Tensor new_without_elements(const Tensor& self, std::optional<Device> device) {
  return new_sized(self, Shape{0}, device);
}

Tensor new_sized(const Tensor& self, Ints size, std::optional<Device> device) {
  return unset(size, self.dtype(), device.value_or(self.device()), is_fake(self));
}

Tensor new_shaped(const Tensor& self, const Shape& size, std::optional<Device> device) {
  return new_sized(self, size, device);
}

Tensor new_data(const Tensor& self, Data data, std::optional<Device> device) {
  return new_tensor(self, data, std::nullopt, device, false, false);
}

}  // namespace opsmith
