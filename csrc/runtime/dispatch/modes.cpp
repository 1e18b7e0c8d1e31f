#include "modes.h"

#include "backends.h"
#include "kernels.h"
#include "kit/bind/extension.h"
#include "kit/core/strides.h"

namespace opsmith {
namespace dispatch {
namespace {

thread_local bool thread_is_faking = false;
thread_local bool thread_lifts_only_cpu_tensors = false;

}  // namespace

bool is_faking() { return thread_is_faking; }

bool set_faking(bool fakes) {
  // While no thread is faking, no call needs to ask.
  static int faking_threads = 0;
  faking_threads += int(fakes) - int(thread_is_faking);
  bind::extension->set_intercepted(bind::kSharesDevice, faking_threads > 0);
  return std::exchange(thread_is_faking, fakes);
}

detail::Place place_for(Device device, bool is_from_fake) {
  return resolve({device, is_from_fake || is_faking()});
}

}  // namespace dispatch

bool only_lift_cpu_tensors() { return dispatch::thread_lifts_only_cpu_tensors; }
void set_only_lift_cpu_tensors(bool value) { dispatch::thread_lifts_only_cpu_tensors = value; }

Tensor lift_fresh(const Tensor& self) {
  if (!dispatch::is_faking() || !detail::place_of(self).has_data()) return self;
  return detail::empty_at({self.device(), true}, self.shape(), rule::preserve(self.shape(), self),
                          self.dtype());
}

}  // namespace opsmith
