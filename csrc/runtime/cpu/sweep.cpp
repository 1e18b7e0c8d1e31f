#include "sweep.h"

namespace opsmith::cpu {

bool turn_back(std::int64_t bytes) {
  // The largest second cache of a core. Memory that fits would only pass between the cores more.
  constexpr std::int64_t kCached = 2 << 20;
  static constinit thread_local bool went_back = false;
  return bytes > kCached && bytes / get_num_threads() > kCached && (went_back ^= true);
}

}  // namespace opsmith::cpu
