#include "placing.h"

namespace opsmith::device {

bool decides_device(const bind::HeldArray& held) {
  return held.is_written || !held.parameter->type->innermost().takes_numbers ||
         held.tensor->ndim() != 0 || !detail::place_of(*held.tensor).is_cpu();
}

Device common_device(const bind::Call& call) {
  const bind::HeldArray* other = nullptr;
  for (const bind::HeldArray* held = call.held; held; held = held->next) {
    if (!decides_device(*held)) continue;
    OPSMITH_CHECK(!other || held->tensor->device() == other->tensor->device(), "argument '",
                  held->parameter->name, "' is on ", held->tensor->device(), ", but '",
                  other->parameter->name, "' is on ", other->tensor->device(),
                  "; move one of them");
    other = held;
  }
  return other ? other->tensor->device() : Device();
}

}  // namespace opsmith::device
