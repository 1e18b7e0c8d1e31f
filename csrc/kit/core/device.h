#pragma once

#include <cstdint>

namespace opsmith {

enum class DeviceType : std::uint8_t { CPU, CUDA, Meta, PrivateUse1 };

struct Device {
  DeviceType type = DeviceType::CPU;
  std::int8_t index = -1;  // -1 is the current device of that type.

  friend constexpr bool operator==(Device, Device) = default;
};

namespace detail {

inline constexpr int kDeviceTypeCount = 4;
inline const char* device_type_names[kDeviceTypeCount] = {"cpu", "cuda", "meta", "privateuseone"};

// Where a tensor is. A fake one only claims its device.
struct Place {
  Device device;
  bool is_fake = false;

  bool has_data() const { return !is_fake && device.type != DeviceType::Meta; }
  bool is_cpu() const { return !is_fake && device.type == DeviceType::CPU; }
};

}  // namespace detail
}  // namespace opsmith
