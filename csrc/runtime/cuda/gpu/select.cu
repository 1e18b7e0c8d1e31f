#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_select.cuh>

#include "launch.h"
#include "maths/temporaries.h"

namespace opsmith::cuda {

void select_flagged(const std::uint8_t* flags, std::int64_t count, std::int64_t* positions) {
  const Tensor found = scratch({}, DType::Int64);
  std::size_t bytes = 0;
  const auto select = [&](void* memory) {
    check(cub::DeviceSelect::Flagged(memory, bytes, thrust::counting_iterator<std::int64_t>(0),
                                     flags, positions, found.view<std::int64_t>().data(), count,
                                     current_stream()));
  };
  // The first call only tells how much memory the second needs.
  select(nullptr);
  select(scratch(Shape{static_cast<std::int64_t>(bytes) + 1}, DType::UInt8)
             .view<std::uint8_t>()
             .data());
}

}  // namespace opsmith::cuda
