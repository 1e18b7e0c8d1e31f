#include "claims.h"

#include "../core/threads.h"

namespace opsmith::bind {
namespace {

bool is_list_locked = false;
long waiting_claims = 0;
std::uint64_t departed_claims = 0;

void sleep_until_one_departs(std::uint64_t seen) {
  PyThreadState* thread = PyEval_SaveThread();
  detail::sleeping::wait_until(
      [](void* before) {
        return detail::atomic::load<detail::kSequential>(departed_claims) !=
               *static_cast<std::uint64_t*>(before);
      },
      &seen);
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    wait_for_process_to_end();
  }
}

[[noreturn]] void refuse_claim(const ObjectUse& use, const char* reason) {
  throw detail::ArgumentError(Error(ErrorKind::Runtime, reason), use.parameter->slot);
}

}  // namespace

ListGuard::ListGuard() {
  while (!kHasGil && detail::atomic::exchange<detail::kAcquire>(is_list_locked, true))
    detail::yield_processor();
}

ListGuard::~ListGuard() {
  if (!kHasGil) detail::atomic::store<detail::kRelease>(is_list_locked, false);
}

Claim::Claim(std::span<const ObjectUse> uses) : uses_(uses), thread_(PyThread_get_thread_ident()) {
  {
    const ListGuard guard;
    enter();
    if (is_granted_) return;
  }
  try {
    wait();
  } catch (const Error&) {
    leave();
    throw;
  }
}

void Claim::enter() {
  earlier_ = std::exchange(latest_, this), later_ = nullptr;
  if (earlier_) earlier_->later_ = this;
  is_granted_ = !earlier_;
}

const ObjectUse* Claim::conflict_with(const Claim& other) const {
  auto mine = uses_.begin(), theirs = other.uses_.begin();
  while (mine != uses_.end() && theirs != other.uses_.end()) {
    if (mine->object == theirs->object && (mine->writes() || theirs->writes())) return &*mine;
    std::less()(mine->object, theirs->object) ? ++mine : ++theirs;
  }
  return nullptr;
}

void Claim::wait() {
  for (bool has_slept = false;; has_slept = true) {
    std::uint64_t seen;
    {
      const ListGuard guard;
      waiting_claims -= has_slept;
      // A finalizer may make a call within a call. Such a one goes ahead of those that wait, or
      // fails. So does one during shutdown, when the other threads have been stopped where they
      // were.
      bool may_wait = Py_IsInitialized(), is_earlier = false, is_blocked = false;
      for (const Claim* other = earlier_; other; other = other->earlier_)
        may_wait = may_wait && (other->thread_ != thread_ || other->is_abandoned_);
      for (const Claim* other = latest_; other; other = other->earlier_) {
        is_earlier |= other == this;
        if (other == this || !(other->is_granted_ || (is_earlier && may_wait))) continue;
        const ObjectUse* use = conflict_with(*other);
        if (!use) continue;
        if (other->is_abandoned_)
          refuse_claim(*use,
                       "another thread was writing to the object when this process was forked");
        if (!may_wait)
          refuse_claim(*use,
                       "the object is in use by a call that has not returned, and this one cannot "
                       "wait for it");
        is_blocked = true;
      }
      if ((is_granted_ = !is_blocked)) return;
      ++waiting_claims, seen = departed_claims;
    }
    sleep_until_one_departs(seen);
  }
}

void Claim::leave() {
  {
    const ListGuard guard;
    (later_ ? later_->earlier_ : latest_) = earlier_;
    if (earlier_) earlier_->later_ = later_;
    if (!waiting_claims) return;
    detail::atomic::add<detail::kSequential>(departed_claims, 1);
  }
  detail::sleeping::wake_all();
}

bool Claim::is_on(const void* object) {
  const ListGuard guard;
  for (const Claim* claim = latest_; claim; claim = claim->earlier_) {
    for (const ObjectUse& use : claim->uses_) {
      if (use.object == object) return true;
    }
  }
  return false;
}

// What they were reading is as good as ever. What they were writing may be half written, and so
// stays claimed. Their stacks will be used again, so those claims move to the heap.
void Claim::forget_other_threads() {
  const unsigned long thread = PyThread_get_thread_ident();
  waiting_claims = 0, is_list_locked = false;
  for (Claim *claim = latest_, *earlier; claim; claim = earlier) {
    earlier = claim->earlier_;
    if (claim->thread_ == thread || claim->is_abandoned_) continue;
    claim->leave();
    for (const ObjectUse& use : claim->uses_) {
      if (!claim->is_granted_ || !use.writes()) continue;
      // No other object may get this address.
      new std::shared_ptr<void>(use.instance->owner);
      Claim* lasting = new Claim({});
      lasting->uses_ = {new ObjectUse(use), 1};
      lasting->is_abandoned_ = true;
    }
  }
}

const bool Claim::watches_forks_ = detail::on_fork(forget_other_threads);

}  // namespace opsmith::bind
