// The borrowed arrays that an object has kept.
//
// The binding cannot look into an object. So it notes each tensor that has outlived a call which
// made or wrote to the object. It can then refuse a call once a lender has taken the memory back,
// and show the collector of cycles those arrays that nothing but the object holds.
#pragma once

#include "claims.h"

namespace opsmith::bind {

// Belongs to one call.
class Keeping {
 public:
  // Raises if the memory of an array that one of the objects has kept is gone.
  Keeping(Call& call, std::span<const ObjectUse> uses);
  // Once the kernel has ended, for each object that it has made or written to.
  void pass_to(Instance& heir);

 private:
  Call& call_;
  std::span<const ObjectUse> uses_;
  KeptArrays* fresh_ = nullptr;
};

void forget_kept(Instance& instance);
int traverse_kept(const Instance& instance, visitproc visit, void* arg);

}  // namespace opsmith::bind
