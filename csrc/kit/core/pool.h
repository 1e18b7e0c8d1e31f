// The threads that run a loop. Libraries share one pool, so this is an interface between releases.
#pragma once

namespace opsmith::detail {

inline constexpr long kMostThreads = 1024;

// Calls `work(job, 0)`, and `work(job, thread)` on those of the threads below `limit` that come in
// time. `wanted` of them are worth starting. It is false, and calls nothing, if they are busy.
using Work = void(void* job, long thread);
using Runner = bool(long wanted, long limit, Work* work, void* job);

// This library's own pool, which starts no thread until it is used.
Runner run_on_pool;

}  // namespace opsmith::detail
