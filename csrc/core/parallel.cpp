// POSIX threads, since <thread> and <mutex> would double the time to compile this folder.
#include "parallel.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <exception>

namespace opsmith::detail {
namespace {

constexpr long kMostThreads = 1024;

// Threads claim ranges one by one, so one that is slow to wake holds nobody up.
constexpr std::int64_t kRangesPerThread = 8;

struct Job {
  RangeFunction function;
  const void* context;
  std::int64_t count;
  std::int64_t step;
  std::int64_t next = 0;
  bool failed = false;
  std::exception_ptr error = nullptr;

  void work() noexcept {
    try {
      while (!__atomic_load_n(&failed, __ATOMIC_RELAXED)) {
        const std::int64_t begin = __atomic_fetch_add(&next, step, __ATOMIC_RELAXED);
        if (begin >= count) break;
        function(context, begin, count - begin < step ? count : begin + step);
      }
    } catch (...) {
      if (!__atomic_exchange_n(&failed, true, __ATOMIC_RELAXED)) error = std::current_exception();
    }
  }
};

long wanted_threads() {
  const char* setting = std::getenv("OPSMITH_NUM_THREADS");
  long count = setting ? std::strtol(setting, nullptr, 10) : 0;
#ifdef __linux__
  if (cpu_set_t allowed; count < 1 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    count = CPU_COUNT(&allowed);
  }
#endif
  if (count < 1) count = sysconf(_SC_NPROCESSORS_ONLN);
  return count < kMostThreads ? count : kMostThreads;
}

// Its workers sleep between jobs and are never joined: they end with the process.
struct Pool {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t posted = PTHREAD_COND_INITIALIZER;
  pthread_cond_t drained = PTHREAD_COND_INITIALIZER;
  Job* job = nullptr;  // Null unless there may be ranges to claim.
  bool busy = false;
  long working = 0;
  long threads = 0;  // The caller counts as one. 0 until the first job.
};

Pool pool;

void* serve(void*) {
  pthread_mutex_lock(&pool.mutex);
  for (;;) {
    while (!pool.job) pthread_cond_wait(&pool.posted, &pool.mutex);
    Job* job = pool.job;
    ++pool.working;
    pthread_mutex_unlock(&pool.mutex);
    job->work();
    pthread_mutex_lock(&pool.mutex);
    pool.job = nullptr;
    if (--pool.working == 0) pthread_cond_signal(&pool.drained);
  }
}

// A child of fork has none of the workers, and the mutex may be held by one of them.
[[maybe_unused]] const int forget_on_fork = pthread_atfork(nullptr, nullptr, [] { pool = Pool(); });

// Gives the job to the workers, unless they have one: a nested or concurrent loop runs alone.
bool post(Job& job) {
  pthread_mutex_lock(&pool.mutex);
  if (pool.threads == 0) {
    const long wanted = wanted_threads();
    pthread_t thread;
    for (pool.threads = 1;
         pool.threads < wanted && pthread_create(&thread, nullptr, serve, nullptr) == 0;
         ++pool.threads) {
      pthread_detach(thread);
    }
  }
  const bool is_free = !pool.busy && pool.threads > 1;
  if (is_free) {
    const std::int64_t share = job.count / (pool.threads * kRangesPerThread);
    if (share > job.step) job.step = share;
    pool.busy = true;
    pool.job = &job;
    pthread_cond_broadcast(&pool.posted);
  }
  pthread_mutex_unlock(&pool.mutex);
  return is_free;
}

void drain() {
  pthread_mutex_lock(&pool.mutex);
  pool.job = nullptr;
  while (pool.working > 0) pthread_cond_wait(&pool.drained, &pool.mutex);
  pool.busy = false;
  pthread_mutex_unlock(&pool.mutex);
}

}  // namespace

void run_in_parallel(std::int64_t count, std::int64_t grain, RangeFunction function,
                     const void* context) {
  Job job{function, context, count, grain < 1 ? 1 : grain};
  if (count <= job.step || !post(job)) return function(context, 0, count);
  job.work();
  drain();
  if (job.error) std::rethrow_exception(job.error);
}

}  // namespace opsmith::detail
