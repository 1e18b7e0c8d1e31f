// Decides on which device a call runs.
#include "devices.h"

#include "arrays.h"
#include "convert.h"

namespace opsmith::bind {
namespace {

// One element on the CPU may stand for a number on any device.
bool is_like_number(const Parameter& parameter, const Tensor& tensor) {
  const Type* type = parameter.type->element ? parameter.type->element : parameter.type;
  return type == &operand_type && tensor.ndim() == 0 && detail::place_of(tensor).is_cpu();
}

}  // namespace

PyObject* Devices::ask_producer(PyObject*, Device, PyObject* method, PyObject* keywords) const {
  return PyObject_VectorcallDict(method, nullptr, 0, keywords);
}

void check_reachable(const Tensor& tensor) {
  OPSMITH_CHECK(detail::place_of(tensor).is_cpu() || devices->is_runtime(),
                "the array is on the device ", tensor.device(),
                ", but the operator runs only on the CPU");
}

void Call::find_place() {
  if (!(signature_->op->flags & kSharesDevice)) return;
  const Held *first = nullptr, *real_target = nullptr;
  for (const Held* held = held_; held; held = held->next) {
    if (!held->is_written && is_like_number(*held->parameter, *held->tensor)) continue;
    const detail::Place place = detail::place_of(*held->tensor);
    OPSMITH_CHECK(!first || place.device == place_.device, "argument '", held->parameter->name,
                  "' is on ", place.device, ", but '", first->parameter->name, "' is on ",
                  place_.device, "; move one of them");
    first = held;
    place_ = {place.device, place.is_fake || place_.is_fake};
    if (held->is_written && place.has_data()) real_target = held;
  }
  OPSMITH_CHECK(!real_target || !place_.is_fake, "argument '", real_target->parameter->name,
                "' is real, and cannot be given a fake tensor's values");
  if (!real_target && devices->is_faking() && place_.has_data()) place_.is_fake = true;
  if (place_.has_data() && !place_.is_cpu()) devices->guard(*this, place_.device);
}

void Call::use_device(std::optional<Device> device) {
  if (!device) return;
  if (!devices || !devices->is_runtime()) {
    OPSMITH_CHECK(device->type == DeviceType::CPU && device->index <= 0,
                  "there is no back end for the device ", *device, "; use 'cpu'");
    OPSMITH_CHECK(place_.is_cpu(), "'device' is cpu, but the arrays are on ", place_.device);
    return;
  }
  const bool has_target = target_of(0) != nullptr;
  const detail::Place place =
      devices->resolve({*device, place_.is_fake || (!has_target && devices->is_faking())});
  OPSMITH_CHECK(!has_target || place.device == place_.device, "'device' is ", place.device,
                ", but 'out' is on ", place_.device);
  place_ = place;
  if (place.has_data() && !place.is_cpu()) devices->guard(*this, place.device);
}

void Call::refuse_device() const {
  OPSMITH_CHECK(place_.has_data(), "the result depends on the values, which ",
                place_.is_fake ? "a fake" : "a meta", " tensor does not have");
  OPSMITH_RAISE(NotImplemented, signature_->op->name, " has no kernel for ",
                Device{place_.device.type});
}

void Call::run_on_device() {
  if (place_.is_cpu() && !is_rehearsal) refuse_device();
  start_kernel();
  if (place_.has_data()) devices->run(*this, *signature_->op, dtypes_, place_.device);
  finish_kernel();
}

}  // namespace opsmith::bind
