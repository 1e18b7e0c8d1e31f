#pragma once

#include <cstdint>

namespace opsmith {

enum class DeviceType : std::uint8_t { CPU, CUDA, Meta };

struct Device {
  DeviceType type = DeviceType::CPU;
  std::int8_t index = -1;  // -1 is the current device of that type.

  friend constexpr bool operator==(Device, Device) = default;
};

}  // namespace opsmith
