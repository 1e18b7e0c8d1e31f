#include "extension.h"

#include "steps.h"

namespace opsmith::bind {
namespace {

constinit struct : Extension {
} plain_extension;

[[noreturn]] void refuse_array_on(Device device) {
  OPSMITH_RAISE(Value, "the array is on the device ", device,
                ", but the operator runs only on the CPU");
}

}  // namespace

constinit Extension* extension = &plain_extension;

PyObject* Extension::intercept(Call& call) const {
  Object result(execute(call));
  if (call.kind->has_gradients) make_leaf_if_asked(call, result.get());
  return result.release();
}

Device Extension::device_of_import(Device device) const {
  OPSMITH_CHECK(device.type == DeviceType::CUDA,
                "the array is on an extension's device, for which this library has no back end");
  refuse_array_on(device);
}

void Extension::check_reachable(const Tensor& tensor) const {
  if (!detail::place_of(tensor).is_cpu()) refuse_array_on(tensor.device());
}

void Extension::place(Call&) const {}

void Extension::place_on(Call& call, Device device) const {
  OPSMITH_CHECK(device.type == DeviceType::CPU && device.index <= 0,
                "there is no back end for the device ", device, "; use 'cpu'");
  OPSMITH_CHECK(call.place.is_cpu(), "'device' is cpu, but the arrays are on ", call.place.device);
}

void Extension::run_on_device(Call& call) const { refuse_device(call); }

PyObject* Extension::request_capsule(PyObject*, PyObject* method, PyObject* keywords) const {
  return PyObject_Call(method, Object(PyTuple_New(0)).get(), keywords);
}

void make_leaf_if_asked(Call& call, PyObject* result) {
  if (!(call.binding->flags & kMakesLeaves) || !call.get<bool>(call.binding->leaf_slot)) return;
  PyObject* tensor = call.function.role == Role::Constructor ? call.self : result;
  Object(PyObject_CallMethod(tensor, "requires_grad_", nullptr));
}

void refuse_device(const Call& call) {
  OPSMITH_CHECK(call.place.has_data(), "the result depends on the values, which ",
                call.place.is_fake ? "a fake" : "a meta", " tensor does not have");
  OPSMITH_RAISE(NotImplemented, call.op->name, " has no kernel for ",
                Device{call.place.device.type});
}

}  // namespace opsmith::bind
