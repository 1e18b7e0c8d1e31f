#pragma once

#include <cstdint>

#include "pool.h"

namespace opsmith {
namespace detail {

using RangeFunction = void (*)(const void* context, std::int64_t begin, std::int64_t end);
void run_in_parallel(std::int64_t count, std::int64_t grain, RangeFunction, const void* context);

// The pool of the first library in the process. It is set before any call.
extern Runner* shared_pool;

// Another package's threads, which would fight the pool for the processors.
struct LentThreads {
  long (*count)();  // 0 if they cannot be used now.
  Runner* run;
};

// While one lives, this thread's loops run on those, or on the pool if they are null.
class UsingThreads {
 public:
  explicit UsingThreads(const LentThreads* threads);
  UsingThreads(const UsingThreads&) = delete;
  ~UsingThreads();

 private:
  const LentThreads* outer_;
};

}  // namespace detail

// How many threads this library's loops may use, the caller's included.
std::int64_t get_num_threads();
void set_num_threads(std::int64_t count);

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
