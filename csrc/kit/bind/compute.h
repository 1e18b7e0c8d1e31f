// The steps of an operator that works on elements: `infer`, memory for the results, and `run`.
#pragma once

#include "steps.h"

namespace opsmith::bind {

// Fills the slot of a result, with a new array or with the one that the caller gave.
void provide(Call& call, const detail::Description& description);

// A new array of the call's kind, on its device. It lies in the arena.
const Array& new_array(Call& call, Ints shape, DType dtype, Ints strides = {});

inline bool runs_elsewhere(const Call& call) {
  return call.binding->flags & kRunsOnOneDevice && !call.place.is_cpu();
}

inline void run_kernel(Call& call) {
  runs_elsewhere(call) ? extension->run_on_device(call) : call.op->run(call);
}

// The time in which a kernel works on elements. The GIL is released if the arrays are large.
class KernelScope {
 public:
  explicit KernelScope(Call& call);
  KernelScope(const KernelScope&) = delete;
  ~KernelScope() {
    if (thread_) restore_gil();
  }

  template <class Function>
  void with_gil(Function function) {
    const bool was_released = thread_;
    if (was_released) restore_gil();
    struct Release {
      ~Release() {
        if (thread) *thread = PyEval_SaveThread();
      }
      PyThreadState** thread;
    } release{was_released ? &thread_ : nullptr};
    function();
  }

  // Follows a kernel that has not thrown.
  void deliver_temporaries();

 private:
  void restore_gil();

  Call& call_;
  PyThreadState* thread_ = nullptr;
  detail::ScratchScope scratch_;
};

}  // namespace opsmith::bind
