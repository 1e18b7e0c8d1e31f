#include "pool.h"

#include "portable.h"
#include "threads.h"

namespace opsmith::detail {
namespace {

// Waking a thread takes as long as a loop over a few hundred thousand elements, and loops tend to
// come in a row. So a thread that has nothing to do watches for this long before it sleeps.
constexpr std::int64_t kWatchNanoseconds = 200'000;

// `state` counts the workers in the job, says whether more may join, and numbers the jobs.
constexpr std::uint64_t kOpen = 1 << 16, kNextJob = kOpen << 1;

// Its workers are never joined: they end with the process.
struct Pool {
  alignas(64) std::uint64_t state = 0;
  Work* work = nullptr;
  void* job = nullptr;
  long limit = 0;
  alignas(64) bool busy = false;
  long started = 1;  // The caller counts as one.
  long sleepers = 0;
};

Pool pool;

// A child of fork has none of the workers.
[[maybe_unused]] const bool forgets_on_fork = on_fork([] { pool = Pool(), sleeping::reset(); });

// Gives the pool's state once it differs from `seen`.
std::uint64_t wait_for_change(std::uint64_t seen, std::int64_t watch) {
  std::uint64_t state;
  auto has_changed = [&] { return (state = atomic::load<kSequential>(pool.state)) != seen; };
  for (std::int64_t deadline = 0; watch; yield_processor()) {
    for (int spin = 0; spin < 128; ++spin) {
      if (has_changed()) return state;
#ifdef __x86_64__
      OPSMITH_GNU_OR(__builtin_ia32_pause(), );
#endif
    }
    if (!deadline) deadline = steady_nanoseconds() + watch;
    if (steady_nanoseconds() > deadline) break;
  }
  atomic::add<kSequential>(pool.sleepers, 1);
  sleeping::wait_until([](void* ask) { return (*static_cast<decltype(has_changed)*>(ask))(); },
                       &has_changed);
  atomic::subtract<kSequential>(pool.sleepers, 1);
  return state;
}

void wake_sleepers() {
  if (atomic::load<kSequential>(pool.sleepers) != 0) sleeping::wake_all();
}

void* serve(void* number) {
  const long thread = static_cast<long>(reinterpret_cast<std::uintptr_t>(number));
  std::uint64_t state = 0, served = 0;
  for (;;) {
    const bool is_wanted = thread < atomic::load<kRelaxed>(pool.limit);
    if (!(state & kOpen) || state / kNextJob == served || !is_wanted) {
      state = wait_for_change(state, is_wanted ? kWatchNanoseconds : 0);
    } else if (atomic::replace(pool.state, state, state + 1)) {
      served = state / kNextJob;
      pool.work(pool.job, thread);
      state = atomic::subtract<kSequential>(pool.state, 1) - 1;
      if (state % kNextJob == 0) wake_sleepers();
    }
  }
}

}  // namespace

bool run_on_pool(long wanted, long limit, Work* work, void* job) {
  if (atomic::exchange<kAcquire>(pool.busy, true)) return false;
  atomic::store<kRelaxed>(pool.limit, limit);
  while (pool.started < wanted &&
         start_thread(serve, reinterpret_cast<void*>(std::uintptr_t(pool.started))))
    ++pool.started;
  pool.work = work, pool.job = job;
  atomic::add<kSequential>(pool.state, kNextJob + kOpen);
  wake_sleepers();
  work(job, 0);
  std::uint64_t state = atomic::subtract<kSequential>(pool.state, kOpen) - kOpen;
  while (state % kOpen != 0) state = wait_for_change(state, kWatchNanoseconds);
  atomic::store<kRelease>(pool.busy, false);
  return true;
}

}  // namespace opsmith::detail
