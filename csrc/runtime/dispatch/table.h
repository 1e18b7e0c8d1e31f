#pragma once

#include "backends.h"

namespace opsmith::dispatch {

// The guards' interface, over a back end's C table.
class TableGuardImpl final : public DeviceGuardImplInterface {
 public:
  TableGuardImpl(DeviceType type, const OpsmithBackend& backend) : table(backend), type_(type) {}

  DeviceType type() const override { return type_; }
  int device_count() const override { return ask<std::int32_t>(table.device_count); }

  // Every guard begins here, so nothing reaches a device in a child of fork.
  Device get_device() const override {
    check_not_forked(type_);
    return {type_, static_cast<std::int8_t>(ask<std::int32_t>(table.get_device))};
  }
  void set_device(Device device) const override { check(table, table.set_device(device.index)); }
  void restore_device(Device device) const noexcept override {
    table.restore_device ? table.restore_device(device.index)
                         : void(table.set_device(device.index));
  }
  Stream get_stream(Device device) const noexcept override {
    return Stream(device, table.get_stream(device.index));
  }
  void set_stream(Stream stream) const noexcept override {
    table.set_stream(stream.device().index, stream.handle());
  }

  Stream create_stream() const override {
    return Stream(get_device(), ask<void*>(table.create_stream));
  }
  bool query_stream(Stream stream) const override {
    return ask<std::int32_t>(table.query_stream, stream.handle());
  }
  void synchronize_stream(Stream stream) const override {
    check(table, table.synchronize_stream(stream.handle()));
  }
  void synchronize_device() const override { check(table, table.synchronize_device()); }

  void* create_event(bool is_timed) const override {
    return ask<void*>(table.create_event, is_timed);
  }
  void destroy_event(void* event) const noexcept override { table.destroy_event(event); }
  void record_event(void* event, Stream stream) const override {
    check(table, table.record_event(event, stream.handle()));
  }
  void wait_for_event(void* event, Stream stream) const override {
    check(table, table.wait_for_event(event, stream.handle()));
  }
  bool query_event(void* event) const override {
    return ask<std::int32_t>(table.query_event, event);
  }
  void synchronize_event(void* event) const override {
    check(table, table.synchronize_event(event));
  }
  double elapsed_milliseconds(void* start, void* end) const override {
    return ask<double>(table.elapsed_milliseconds, start, end);
  }

  const OpsmithBackend table;  // A copy, in which what an older back end lacks is null.

 private:
  // For a function whose last parameter takes the answer.
  template <class T, class Function, class... Arguments>
  T ask(Function function, Arguments... arguments) const {
    T answer{};
    check(table, function(arguments..., &answer));
    return answer;
  }

  const DeviceType type_;
};

}  // namespace opsmith::dispatch
