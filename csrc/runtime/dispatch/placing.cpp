#include "placing.h"

#include "backends.h"
#include "kit/device/placing.h"
#include "modes.h"

namespace opsmith::dispatch {
namespace {

void enter(bind::Call& call, detail::Place place) {
  call.place = place;
  if (place.has_data() && !place.is_cpu()) call.arena.make<DeviceGuard>(place.device);
}

}  // namespace

void place(bind::Call& call) {
  if (!(call.binding->flags & bind::kSharesDevice)) return;
  detail::Place place{device::common_device(call)};
  const bind::HeldArray* real_target = nullptr;
  for (const bind::HeldArray* held = call.held; held; held = held->next) {
    if (!device::decides_device(*held)) continue;
    place.is_fake |= detail::place_of(*held->tensor).is_fake;
    if (held->is_written && detail::place_of(*held->tensor).has_data()) real_target = held;
  }
  OPSMITH_CHECK(!real_target || !place.is_fake, "argument '", real_target->parameter->name,
                "' is real, and cannot be given a fake tensor's values");
  if (!real_target && is_faking() && place.has_data()) place.is_fake = true;
  enter(call, place);
}

void place_on(bind::Call& call, Device device) {
  const detail::Place place =
      resolve({device, call.place.is_fake || (!call.targets && is_faking())});
  OPSMITH_CHECK(!call.targets || place.device == call.place.device, "'device' is ", place.device,
                ", but 'out' is on ", call.place.device);
  enter(call, place);
}

}  // namespace opsmith::dispatch
