// Lets many calls read an object, or one write to it.
//
// A call claims all its objects at once, and waits for the earlier claims that conflict. So no two
// calls wait for each other, and none starves. A claim is on the C++ object, which several Python
// objects may share.
#pragma once

#include "instance.h"

namespace opsmith::bind {

// An argument that is an object, or an item of one.
struct ObjectUse {
  const void* object;
  Instance* instance;
  const Parameter* parameter;

  bool writes() const { return parameter->flags & kWritten; }
};

// Guards the lists that calls share, where the GIL does not. No Python code may run under it.
class ListGuard {
 public:
  ListGuard();
  ListGuard(const ListGuard&) = delete;
  ~ListGuard();
};

class Claim {
 public:
  // `uses` are in the order of their objects' addresses. It may release the GIL.
  explicit Claim(std::span<const ObjectUse> uses);
  Claim(const Claim&) = delete;
  ~Claim() { leave(); }

  // While there is none, a call that keeps the GIL and runs no Python code needs none either.
  static bool are_none() { return kHasGil && !latest_; }
  static bool is_on(const void* object);

 private:
  void enter();
  void wait();
  void leave();
  const ObjectUse* conflict_with(const Claim& other) const;
  static void forget_other_threads();

  static inline Claim* latest_ = nullptr;
  static const bool watches_forks_;
  std::span<const ObjectUse> uses_;
  Claim *earlier_, *later_;
  unsigned long thread_;
  bool is_granted_;
  bool is_abandoned_ = false;  // Its thread did not come through a fork.
};

}  // namespace opsmith::bind
