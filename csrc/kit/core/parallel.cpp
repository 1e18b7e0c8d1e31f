#include "parallel.h"

#include <exception>

#include "portable.h"
#include "processors.h"
#include "scratch.h"

namespace opsmith {
namespace detail {
namespace {

constexpr std::int64_t kRangesPerThread = 8;
// They lie on the caller's stack. Any further threads start on another's share.
constexpr long kMostShares = 128;

long chosen_threads = -1;  // 0 if neither the user nor the environment has chosen.
long usual_threads = 0;
constinit thread_local const LentThreads* lent_threads = nullptr;

long chosen_count() {
  long unread = -1;
  if (atomic::load<kRelaxed>(chosen_threads) == unread) {
    const long count = threads_in_environment();
    while (unread == -1 && !atomic::replace(chosen_threads, unread, count)) {
    }
  }
  return atomic::load<kRelaxed>(chosen_threads);
}

// Each thread starts on its own share of the ranges, and so meets the memory that it had in the
// last loop. It then takes what is left of the others', so one that is late holds nobody up.
struct alignas(64) Share {
  std::int64_t next, end;
};

struct Job {
  RangeFunction function;
  const void* context;
  std::int64_t step;
  std::span<Share> shares;
  const LentThreads* threads;
  bool failed = false;
  std::exception_ptr error = nullptr;
  ScratchBlock* scratch = nullptr;  // What the workers took, which must last as the caller's does.

  void hand_over(ScratchBlock* blocks) {
    while (blocks) {
      ScratchBlock* none = nullptr;
      if (atomic::replace(scratch, none, blocks)) return;
      blocks = join_scratch(blocks, atomic::exchange<kSequential>(scratch, nullptr));
    }
  }

  void work(long thread) noexcept {
    const ScratchBlock* mark = latest_scratch();
    // A loop within this one then finds the same threads busy, and starts no others.
    const UsingThreads within(threads);
    try {
      for (std::size_t turn = 0; turn < shares.size(); ++turn) {
        Share& share = shares[(thread + turn) % shares.size()];
        while (atomic::load<kRelaxed>(share.next) < share.end && !atomic::load<kRelaxed>(failed)) {
          const std::int64_t begin = atomic::add<kRelaxed>(share.next, step);
          if (begin >= share.end) break;
          function(context, begin, share.end - begin < step ? share.end : begin + step);
        }
      }
    } catch (...) {
      if (!atomic::exchange<kRelaxed>(failed, true)) error = std::current_exception();
    }
    hand_over(take_scratch(mark));
  }
};

[[gnu::noinline]] bool share_out(std::int64_t count, std::int64_t grain, RangeFunction function,
                                 const void* context) {
  const LentThreads* lent = lent_threads;
  const long offered = lent ? lent->count() : 0, chosen = chosen_count();
  const long limit = !offered ? get_num_threads() : chosen && chosen < offered ? chosen : offered;
  if (limit == 1) return false;
  const std::int64_t most = (count - 1) / grain + 1;
  const long threads = most < limit ? long(most) : limit;
  const long parts = threads < kMostShares ? threads : kMostShares;
  const std::int64_t each = count / parts, spare = count % parts;
  Share shares[kMostShares];
  for (std::int64_t part = 0, next = 0; part < parts; next = shares[part++].end)
    shares[part] = {next, next + each + (part < spare)};
  const std::int64_t step = count / threads / kRangesPerThread + 1;
  Job job{function, context, step < grain ? grain : step, {shares, std::size_t(parts)}, lent};
  Work* work = [](void* job, long thread) { static_cast<Job*>(job)->work(thread); };
  if (!(offered ? lent->run : shared_pool)(threads, limit, work, &job)) return false;
  if (job.scratch) adopt_scratch(job.scratch);
  if (job.error) std::rethrow_exception(job.error);
  return true;
}

}  // namespace

constinit Runner* shared_pool = run_on_pool;

UsingThreads::UsingThreads(const LentThreads* threads)
    : outer_(std::exchange(lent_threads, threads)) {}

UsingThreads::~UsingThreads() { lent_threads = outer_; }

void run_in_parallel(std::int64_t count, std::int64_t grain, RangeFunction function,
                     const void* context) {
  if (grain < 1) grain = 1;
  // A nested or concurrent loop runs alone.
  if (count <= grain || !share_out(count, grain, function, context)) function(context, 0, count);
}

}  // namespace detail

std::int64_t get_num_threads() {
  using namespace detail;
  long count = chosen_count();
  if (!count) count = atomic::load<kRelaxed>(usual_threads);
  if (!count) atomic::store<kRelaxed>(usual_threads, count = default_thread_count());
  return count < kMostThreads ? count : kMostThreads;
}

void set_num_threads(std::int64_t count) {
  OPSMITH_CHECK(count >= 1 && count <= detail::kMostThreads,
                "the number of threads must be from 1 to ", detail::kMostThreads, ", not ", count);
  detail::atomic::store<detail::kRelaxed>(detail::chosen_threads, long(count));
}

}  // namespace opsmith
