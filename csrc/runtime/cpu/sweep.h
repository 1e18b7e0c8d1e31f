// A parallel loop over memory that may not fit in the cache.
#pragma once

#include <algorithm>

#include "kit/core/parallel.h"

namespace opsmith::cpu {

// True for every other loop that touches more bytes than its threads' caches hold.
bool turn_back(std::int64_t bytes);

// As `parallel_for`. A loop that turns back takes each thread's ranges from the last to the first,
// and so starts with the memory that the loop before it left in the cache.
template <class Function>
void sweep(std::int64_t count, std::int64_t grain, std::int64_t bytes, const Function& function) {
  const std::int64_t share = turn_back(bytes) ? (count - 1) / get_num_threads() + 1 : 0;
  parallel_for(count, grain, [&](std::int64_t begin, std::int64_t end) {
    if (!share) return function(begin, end);
    for (std::int64_t stop; begin < end; begin = stop) {
      const std::int64_t first = begin / share * share, last = std::min(first + share, count);
      stop = std::min(end, last);
      function(first + (last - stop), first + (last - begin));
    }
  });
}

}  // namespace opsmith::cpu
