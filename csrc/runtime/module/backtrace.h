#pragma once

#include <cstdint>
#include <string>

namespace opsmith {

// A line for each of the caller's frames, after the first `skipped`. Frame 0 is the caller.
std::string describe_frames(std::int64_t skipped, std::int64_t most);

}  // namespace opsmith
