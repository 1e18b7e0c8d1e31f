// The runtime's back ends: loading them, and running their kernels.
#pragma once

#include <initializer_list>
#include <optional>

#include "kit/device/boxing.h"
#include "kit/device/event.h"

namespace opsmith::dispatch {

// Raises RuntimeError if there is none. CUDA's is loaded on first use.
const OpsmithBackend& backend_of(DeviceType type);
void load_private_use(const char* path);

// Raises RuntimeError in a child of fork whose parent had started the back end.
void check_not_forked(DeviceType type);

// It loads no back end.
void empty_cache(DeviceType type);

// Raises the back end's error, unless the status is good.
void check(const OpsmithBackend& backend, OpsmithStatus status);

// 0 if the back end is missing, or finds no device.
int count_devices(DeviceType type) noexcept;

// Gives the device its index. Raises unless it is there, or the place is fake.
detail::Place resolve(detail::Place place);

inline Stream current_stream(Device device) { return guard_impl(device.type).get_stream(device); }

// Streams are never destroyed, so each device has a few, which this hands out in turn. The caller
// of these two holds the GIL.
Stream next_stream(Device device);
bool is_own_stream(Stream stream);

// On the device's current stream.
void run(Device device, const char* name, std::span<const OpsmithValue> values,
         std::span<const std::int8_t> dtypes);

// A value for `call`.
struct Argument {
  Argument(const Tensor& tensor);
  Argument(Scalar number) : value(device::box(number)) {}
  Argument(OpsmithValue boxed) : value(boxed) {}

  OpsmithValue value;
};

// Runs an operator from within another. It does nothing for tensors without data.
void call(detail::Place place, const char* name, std::initializer_list<Argument> arguments,
          std::optional<DType> dtype = std::nullopt);

}  // namespace opsmith::dispatch
