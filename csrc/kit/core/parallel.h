#pragma once

#include <cstdint>

namespace opsmith {
namespace detail {

using RangeFunction = void (*)(const void* context, std::int64_t begin, std::int64_t end);
void run_in_parallel(std::int64_t count, std::int64_t grain, RangeFunction, const void* context);

// How many threads a loop may use, the caller's included.
inline constexpr long kMostThreads = 1024;
long thread_count();
void set_thread_count(long count);

}  // namespace detail

// Calls `function(begin, end)` for ranges that cover [0, count) once, on several threads if count
// exceeds `grain`. An exception in any of them is raised here, after all have stopped.
template <class Function>
void parallel_for(std::int64_t count, std::int64_t grain, const Function& function) {
  if (count <= 0) return;
  detail::run_in_parallel(
      count, grain,
      [](const void* context, std::int64_t begin, std::int64_t end) {
        (*static_cast<const Function*>(context))(begin, end);
      },
      &function);
}

}  // namespace opsmith
