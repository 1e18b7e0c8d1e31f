// Bindings by hand, and the guards over a back end of the library's own.
#include <opsmith/device.h>
#include <opsmith/pybind11.h>

namespace {

using namespace opsmith;

constexpr DeviceType kType = DeviceType::PrivateUse1;
Device current{kType, 0};
void* streams[2];

struct Impl final : DeviceGuardImplInterface {
  DeviceType type() const override { return kType; }
  int device_count() const override { return 2; }
  Device get_device() const override { return current; }
  void set_device(Device device) const override { current = device; }
  void restore_device(Device device) const noexcept override { current = device; }
  Stream get_stream(Device on) const noexcept override { return Stream(on, streams[on.index]); }
  void set_stream(Stream to) const noexcept override { streams[to.device().index] = to.handle(); }
  Stream create_stream() const override { return Stream(current, &current); }
  bool query_stream(Stream) const override { return true; }
  void synchronize_stream(Stream) const override {}
  void synchronize_device() const override {}
  void* create_event(bool) const override { return nullptr; }
  void destroy_event(void*) const noexcept override {}
  void record_event(void*, Stream) const override {}
  void wait_for_event(void*, Stream) const override {}
  bool query_event(void*) const override { return true; }
  void synchronize_event(void*) const override {}
  double elapsed_milliseconds(void*, void*) const override { return 1.5; }
};

double use_guards() {
  static const Impl impl;
  register_guard_impl(impl);
  const Device first{kType, 0}, second{kType, 1};
  InlineDeviceGuard<VirtualGuardImpl> outer(first);
  DeviceGuard device(first);
  device.reset_device(second);
  OPSMITH_CHECK(device.original_device() == first && device.current_device() == second, "device");
  const Stream made = guard_impl(kType).create_stream();
  InlineStreamGuard<VirtualGuardImpl> unchanged{Stream(second)};
  StreamGuard stream{Stream(second)};
  stream.reset_stream(made);
  OPSMITH_CHECK(stream.current_stream() == made && !stream.original_stream().handle(), "stream");
  OptionalDeviceGuard maybe_device(first);
  maybe_device.reset();
  OptionalStreamGuard maybe_stream;
  OPSMITH_CHECK(current == second && !maybe_stream.current_stream(), "optional");
  Event start(true), end(true);
  start.record(made);
  start.block(made);
  end.record(made);
  end.synchronize();
  return end.query() ? start.elapsed_milliseconds(end) : 0;
}

}  // namespace

OPSMITH_PYBIND11(module) {
  module.attr("answer") = FROZEN_ANSWER;
  module.def("same", [](const opsmith::Tensor& x) { return x; });
  module.def("use_guards", use_guards);
}
