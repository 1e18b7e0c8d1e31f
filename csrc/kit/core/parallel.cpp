#include "parallel.h"

#include <exception>

#include "portable.h"
#include "processors.h"
#include "scratch.h"
#include "threads.h"

namespace opsmith::detail {
namespace {

constexpr std::int64_t kRangesPerThread = 8;

// Waking a thread takes as long as a loop over a few hundred thousand elements, and loops tend to
// come in a row. So a thread that has nothing to do watches for this long before it sleeps.
constexpr std::int64_t kWatchNanoseconds = 200'000;

// Each thread starts on its own share of the ranges, and so meets the memory that it had in the
// last loop. It then takes what is left of the others', so one that is late holds nobody up.
struct alignas(64) Share {
  std::int64_t next, end;
};
Share shares[kMostThreads];

struct Job {
  RangeFunction function;
  const void* context;
  std::int64_t step;
  long threads;
  bool failed = false;
  std::exception_ptr error = nullptr;
  ScratchBlock* scratch = nullptr;  // What the workers took, which must last as the caller's does.

  void hand_over_scratch() {
    ScratchBlock* blocks = take_scratch(nullptr);
    while (blocks) {
      ScratchBlock* none = nullptr;
      if (atomic::replace(scratch, none, blocks)) return;
      blocks = join_scratch(blocks, atomic::exchange<kSequential>(scratch, nullptr));
    }
  }

  void work(long thread) noexcept {
    try {
      for (long turn = 0; turn < threads; ++turn) {
        Share& share = shares[(thread + turn) % threads];
        while (atomic::load<kRelaxed>(share.next) < share.end && !atomic::load<kRelaxed>(failed)) {
          const std::int64_t begin = atomic::add<kRelaxed>(share.next, step);
          if (begin >= share.end) break;
          function(context, begin, share.end - begin < step ? share.end : begin + step);
        }
      }
    } catch (...) {
      if (!atomic::exchange<kRelaxed>(failed, true)) error = std::current_exception();
    }
  }
};

// `state` counts the workers in the job, says whether more may join, and numbers the jobs.
constexpr std::uint64_t kOpen = 1 << 16, kNextJob = kOpen << 1;

// Its workers are never joined: they end with the process.
struct Pool {
  alignas(64) std::uint64_t state = 0;
  Job* job = nullptr;
  alignas(64) bool busy = false;
  long started = 1;  // The caller counts as one.
  long sleepers = 0;
};

Pool pool;
long wanted_threads = 0;  // 0 until it is asked for or set.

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

void* serve(void* share) {
  const long thread = static_cast<long>(static_cast<Share*>(share) - shares);
  std::uint64_t state = 0, served = 0;
  for (;;) {
    const bool is_wanted = thread < thread_count();
    if (!(state & kOpen) || state / kNextJob == served || !is_wanted) {
      state = wait_for_change(state, is_wanted ? kWatchNanoseconds : 0);
    } else if (atomic::replace(pool.state, state, state + 1)) {
      served = state / kNextJob;
      pool.job->work(thread);
      pool.job->hand_over_scratch();
      state = atomic::subtract<kSequential>(pool.state, 1) - 1;
      if (state % kNextJob == 0) wake_sleepers();
    }
  }
}

}  // namespace

long thread_count() {
  if (atomic::load<kRelaxed>(wanted_threads) == 0) {
    const long count = default_thread_count();
    set_thread_count(count < kMostThreads ? count : kMostThreads);
  }
  return atomic::load<kRelaxed>(wanted_threads);
}

void set_thread_count(long count) { atomic::store<kRelaxed>(wanted_threads, count); }

void run_in_parallel(std::int64_t count, std::int64_t grain, RangeFunction function,
                     const void* context) {
  if (grain < 1) grain = 1;
  long threads = count > grain ? thread_count() : 1;
  // A nested or concurrent loop runs alone.
  if (threads == 1 || atomic::exchange<kAcquire>(pool.busy, true)) {
    return function(context, 0, count);
  }
  if (const std::int64_t most = (count - 1) / grain + 1; most < threads) threads = long(most);
  while (pool.started < threads && start_thread(serve, shares + pool.started)) ++pool.started;
  const std::int64_t each = count / threads, spare = count % threads;
  for (std::int64_t thread = 0, next = 0; thread < threads; next = shares[thread++].end) {
    shares[thread] = {next, next + each + (thread < spare)};
  }
  const std::int64_t step = each / kRangesPerThread + 1;
  Job job{function, context, step < grain ? grain : step, threads};
  pool.job = &job;
  atomic::add<kSequential>(pool.state, kNextJob + kOpen);
  wake_sleepers();
  job.work(0);
  std::uint64_t state = atomic::subtract<kSequential>(pool.state, kOpen) - kOpen;
  while (state % kOpen != 0) state = wait_for_change(state, kWatchNanoseconds);
  atomic::store<kRelease>(pool.busy, false);
  if (job.scratch) adopt_scratch(job.scratch);
  if (job.error) std::rethrow_exception(job.error);
}

}  // namespace opsmith::detail
