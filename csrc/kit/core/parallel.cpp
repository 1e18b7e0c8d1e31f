// POSIX threads, since <thread> and <mutex> would double the time to compile this folder.
#include "parallel.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>

#include <exception>

#include "processors.h"

namespace opsmith::detail {
namespace {

constexpr std::int64_t kRangesPerThread = 8;

// Waking a thread takes as long as a loop over a few hundred thousand elements, and loops tend to
// come in a row. So a thread that has nothing to do watches for this long before it sleeps.
constexpr long kWatchNanoseconds = 200'000;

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

  void work(long thread) noexcept {
    try {
      for (long turn = 0; turn < threads; ++turn) {
        Share& share = shares[(thread + turn) % threads];
        while (__atomic_load_n(&share.next, __ATOMIC_RELAXED) < share.end &&
               !__atomic_load_n(&failed, __ATOMIC_RELAXED)) {
          const std::int64_t begin = __atomic_fetch_add(&share.next, step, __ATOMIC_RELAXED);
          if (begin >= share.end) break;
          function(context, begin, share.end - begin < step ? share.end : begin + step);
        }
      }
    } catch (...) {
      if (!__atomic_exchange_n(&failed, true, __ATOMIC_RELAXED)) error = std::current_exception();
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
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
};

Pool pool;
long wanted_threads = 0;  // 0 until it is asked for or set.

// A child of fork has none of the workers, and the mutex may be held by one of them.
[[maybe_unused]] const int forget_on_fork = pthread_atfork(nullptr, nullptr, [] { pool = Pool(); });

long nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// Gives the pool's state once it differs from `seen`.
std::uint64_t wait_for_change(std::uint64_t seen, long watch) {
  std::uint64_t state;
  const auto has_changed = [&] {
    return (state = __atomic_load_n(&pool.state, __ATOMIC_SEQ_CST)) != seen;
  };
  for (long deadline = 0; watch; sched_yield()) {
    for (int spin = 0; spin < 128; ++spin) {
      if (has_changed()) return state;
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    }
    if (!deadline) deadline = nanoseconds() + watch;
    if (nanoseconds() > deadline) break;
  }
  pthread_mutex_lock(&pool.mutex);
  __atomic_fetch_add(&pool.sleepers, 1, __ATOMIC_SEQ_CST);
  while (!has_changed()) pthread_cond_wait(&pool.changed, &pool.mutex);
  __atomic_fetch_sub(&pool.sleepers, 1, __ATOMIC_SEQ_CST);
  pthread_mutex_unlock(&pool.mutex);
  return state;
}

void wake_sleepers() {
  if (__atomic_load_n(&pool.sleepers, __ATOMIC_SEQ_CST) == 0) return;
  pthread_mutex_lock(&pool.mutex);
  pthread_mutex_unlock(&pool.mutex);
  pthread_cond_broadcast(&pool.changed);
}

void* serve(void* number) {
  const long thread = reinterpret_cast<long>(number);
  std::uint64_t state = 0, served = 0;
  for (;;) {
    const bool is_wanted = thread < thread_count();
    if (!(state & kOpen) || state / kNextJob == served || !is_wanted) {
      state = wait_for_change(state, is_wanted ? kWatchNanoseconds : 0);
    } else if (__atomic_compare_exchange_n(&pool.state, &state, state + 1, false, __ATOMIC_ACQUIRE,
                                           __ATOMIC_RELAXED)) {
      served = state / kNextJob;
      pool.job->work(thread);
      state = __atomic_sub_fetch(&pool.state, 1, __ATOMIC_SEQ_CST);
      if (state % kNextJob == 0) wake_sleepers();
    }
  }
}

}  // namespace

long thread_count() {
  if (__atomic_load_n(&wanted_threads, __ATOMIC_RELAXED) == 0) {
    const long count = default_thread_count();
    set_thread_count(count < kMostThreads ? count : kMostThreads);
  }
  return __atomic_load_n(&wanted_threads, __ATOMIC_RELAXED);
}

void set_thread_count(long count) { __atomic_store_n(&wanted_threads, count, __ATOMIC_RELAXED); }

void run_in_parallel(std::int64_t count, std::int64_t grain, RangeFunction function,
                     const void* context) {
  if (grain < 1) grain = 1;
  long threads = count > grain ? thread_count() : 1;
  // A nested or concurrent loop runs alone.
  if (threads == 1 || __atomic_exchange_n(&pool.busy, true, __ATOMIC_ACQUIRE)) {
    return function(context, 0, count);
  }
  if (const std::int64_t most = (count - 1) / grain + 1; most < threads) threads = most;
  for (pthread_t thread; pool.started < threads; ++pool.started) {
    if (pthread_create(&thread, nullptr, serve, reinterpret_cast<void*>(pool.started)) != 0) break;
    pthread_detach(thread);
  }
  const std::int64_t each = count / threads, spare = count % threads;
  for (std::int64_t thread = 0, next = 0; thread < threads; next = shares[thread++].end) {
    shares[thread] = {next, next + each + (thread < spare)};
  }
  const std::int64_t step = each / kRangesPerThread + 1;
  Job job{function, context, step < grain ? grain : step, threads};
  pool.job = &job;
  __atomic_fetch_add(&pool.state, kNextJob + kOpen, __ATOMIC_SEQ_CST);
  wake_sleepers();
  job.work(0);
  std::uint64_t state = __atomic_sub_fetch(&pool.state, kOpen, __ATOMIC_SEQ_CST);
  while (state % kOpen != 0) state = wait_for_change(state, kWatchNanoseconds);
  __atomic_store_n(&pool.busy, false, __ATOMIC_RELEASE);
  if (job.error) std::rethrow_exception(job.error);
}

}  // namespace opsmith::detail
