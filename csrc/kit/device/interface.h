// What guards and events need from a back end, and the registry of back ends.
#pragma once

#include "../core/error.h"
#include "../core/portable.h"

namespace opsmith {

// A queue of work on one device. It owns nothing: streams last as long as the process.
class Stream {
 public:
  // A null handle is the device's default stream.
  explicit Stream(Device device, void* handle = nullptr) : device_(device), handle_(handle) {}

  Device device() const { return device_; }
  void* handle() const { return handle_; }

  friend bool operator==(Stream, Stream) = default;

 private:
  Device device_;
  void* handle_;
};

// Each thread has a current device, and a current stream on each device. The functions from
// `create_stream` on concern the current device.
class DeviceGuardImplInterface {
 public:
  virtual DeviceType type() const = 0;
  virtual int device_count() const = 0;

  virtual Device get_device() const = 0;
  virtual void set_device(Device device) const = 0;
  // For destructors, which have nowhere to report a failure.
  virtual void restore_device(Device device) const noexcept = 0;
  virtual Stream get_stream(Device device) const noexcept = 0;
  virtual void set_stream(Stream stream) const noexcept = 0;

  virtual Stream create_stream() const = 0;
  virtual bool query_stream(Stream stream) const = 0;
  virtual void synchronize_stream(Stream stream) const = 0;
  virtual void synchronize_device() const = 0;

  virtual void* create_event(bool is_timed) const = 0;
  virtual void destroy_event(void* event) const noexcept = 0;
  virtual void record_event(void* event, Stream stream) const = 0;
  virtual void wait_for_event(void* event, Stream stream) const = 0;
  virtual bool query_event(void* event) const = 0;
  virtual void synchronize_event(void* event) const = 0;
  virtual double elapsed_milliseconds(void* start, void* end) const = 0;

 protected:
  // Implementations last as long as the process, or lie within a guard.
  ~DeviceGuardImplInterface() = default;
};

// One device, whose work is done by the time that it has been asked for.
class CPUGuardImpl final : public DeviceGuardImplInterface {
 public:
  constexpr explicit CPUGuardImpl(DeviceType type = DeviceType::CPU) : type_(type) {}

  DeviceType type() const override { return type_; }
  int device_count() const override { return 1; }
  Device get_device() const override { return {type_}; }
  void set_device(Device device) const override {
    OPSMITH_CHECK(device.index <= 0, "there is no device ", device);
  }
  void restore_device(Device) const noexcept override {}
  Stream get_stream(Device) const noexcept override { return Stream({type_}); }
  void set_stream(Stream) const noexcept override {}
  Stream create_stream() const override { return Stream({type_}); }
  bool query_stream(Stream) const override { return true; }
  void synchronize_stream(Stream) const override {}
  void synchronize_device() const override {}
  void* create_event(bool) const override { return nullptr; }
  void destroy_event(void*) const noexcept override {}
  void record_event(void*, Stream) const override {}
  void wait_for_event(void*, Stream) const override {}
  bool query_event(void*) const override { return true; }
  void synchronize_event(void*) const override {}
  double elapsed_milliseconds(void*, void*) const override {
    OPSMITH_RAISE(NotImplemented, "events on ", Device{type_}, " have no times");
  }

 private:
  DeviceType type_;
};

namespace detail {

inline constexpr CPUGuardImpl cpu_guard_impl, meta_guard_impl(DeviceType::Meta);
inline constinit const DeviceGuardImplInterface* guard_impls[kDeviceTypeCount] = {
    &cpu_guard_impl, nullptr, &meta_guard_impl};

// If it is set, it registers a back end that is loaded on first use, or raises.
inline void (*load_guard_impl)(DeviceType type) = nullptr;

}  // namespace detail

// Each library has a registry of its own.
inline void register_guard_impl(const DeviceGuardImplInterface& impl) {
  detail::atomic::store<detail::kRelease>(detail::guard_impls[static_cast<int>(impl.type())],
                                          &impl);
}

inline const DeviceGuardImplInterface& guard_impl(DeviceType type) {
  const auto find = [type] {
    return detail::atomic::load<detail::kAcquire>(detail::guard_impls[static_cast<int>(type)]);
  };
  if (!find() && detail::load_guard_impl) detail::load_guard_impl(type);
  if (!find()) OPSMITH_RAISE(Runtime, "there is no back end for the device ", Device{type});
  return *find();
}

// The part of the interface that guards use, forwarded to the registered back end.
class VirtualGuardImpl {
 public:
  explicit VirtualGuardImpl(DeviceType type) : impl_(&guard_impl(type)) {}

  Device get_device() const { return impl_->get_device(); }
  void set_device(Device device) const { impl_->set_device(device); }
  void restore_device(Device device) const noexcept { impl_->restore_device(device); }
  Stream get_stream(Device device) const noexcept { return impl_->get_stream(device); }
  void set_stream(Stream stream) const noexcept { impl_->set_stream(stream); }

 private:
  const DeviceGuardImplInterface* impl_;
};

}  // namespace opsmith
