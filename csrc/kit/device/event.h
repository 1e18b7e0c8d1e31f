#pragma once

#include "guards.h"

namespace opsmith {

// A point in a stream's work. It belongs to the device on which it is first recorded, and counts as
// reached until then.
class Event {
 public:
  explicit Event(bool is_timed = false) : is_timed_(is_timed) {}
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() {
    if (!device_) return;
    // If the device has failed, or this is a child of fork, the event is past saving anyway.
    try {
      const DeviceGuard guard(*device_);
      impl().destroy_event(handle_);
    } catch (const Error&) {
    }
  }

  std::optional<Device> device() const { return device_; }

  void record(Stream stream) {
    OPSMITH_CHECK(!device_ || device_ == stream.device(), "the event belongs to ", *device_,
                  ", and the stream to ", stream.device());
    const DeviceGuard guard(stream.device());
    if (!device_) handle_ = guard_impl(stream.device().type).create_event(is_timed_);
    device_ = stream.device();
    impl().record_event(handle_, stream);
  }

  // Later work on the stream waits until the event is reached. The caller does not.
  void block(Stream stream) const {
    if (!device_) return;
    OPSMITH_CHECK(device_->type == stream.device().type, "a stream of ", stream.device(),
                  " cannot wait for an event of ", *device_);
    const DeviceGuard guard(stream.device());
    impl().wait_for_event(handle_, stream);
  }

  bool query() const {
    const OptionalDeviceGuard guard(device_);
    return !device_ || impl().query_event(handle_);
  }

  void synchronize() const {
    const OptionalDeviceGuard guard(device_);
    if (device_) impl().synchronize_event(handle_);
  }

  double elapsed_milliseconds(const Event& end) const {
    OPSMITH_CHECK(is_timed_ && end.is_timed_, "both events must be made with timing enabled");
    OPSMITH_CHECK(device_ && device_ == end.device_, "both events must be recorded, on one device");
    OPSMITH_CHECK(query() && end.query(), "both events must be reached; synchronize first");
    const DeviceGuard guard(*device_);
    return impl().elapsed_milliseconds(handle_, end.handle_);
  }

 private:
  const DeviceGuardImplInterface& impl() const { return guard_impl(device_->type); }

  bool is_timed_;
  std::optional<Device> device_;
  void* handle_ = nullptr;
};

// Later work on `waiter` comes after all that is on `other` now.
inline void wait_for_stream(Stream waiter, Stream other) {
  if (waiter == other) return;
  Event event;
  event.record(other);
  event.block(waiter);
}

}  // namespace opsmith
