// Guards change the current device or stream, and restore it on every way out of their scope.
//
// An Impl is made from a DeviceType, and has the functions of VirtualGuardImpl. No guard can be
// copied or moved: each must be undone once, and in the reverse of the order in which they began.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "interface.h"

namespace opsmith {

template <class Impl>
class InlineDeviceGuard {
 public:
  // A device without an index leaves the current one of its type.
  explicit InlineDeviceGuard(Device device)
      : impl_(device.type), original_(impl_.get_device()), current_(original_) {
    set_device(device);
  }
  InlineDeviceGuard(const InlineDeviceGuard&) = delete;
  InlineDeviceGuard& operator=(const InlineDeviceGuard&) = delete;
  ~InlineDeviceGuard() { impl_.restore_device(original_); }

  // Goes on to another device of the same type.
  void set_device(Device device) {
    OPSMITH_CHECK(device.type == original_.type, "a guard of ", original_, " cannot set ", device);
    if (device.index < 0) return;
    impl_.set_device(device);
    current_ = device;
  }

  // Restores the original device, and then guards one of any type.
  void reset_device(Device device) {
    const Impl next(device.type);
    impl_.restore_device(current_ = original_);
    current_ = original_ = next.get_device();
    impl_ = next;
    set_device(device);
  }

  Device original_device() const { return original_; }
  Device current_device() const { return current_; }
  const Impl& impl() const { return impl_; }

 private:
  Impl impl_;
  Device original_, current_;
};

// Makes a stream current on its device, and that device current.
template <class Impl>
class InlineStreamGuard {
 public:
  explicit InlineStreamGuard(Stream stream)
      : device_(stream.device()), replaced_(stream), current_(stream) {
    enter(stream);
  }
  InlineStreamGuard(const InlineStreamGuard&) = delete;
  InlineStreamGuard& operator=(const InlineStreamGuard&) = delete;
  ~InlineStreamGuard() { leave(); }

  // Restores the stream and the device that it had changed, and then guards another stream.
  void reset_stream(Stream stream) {
    leave();
    device_.reset_device(stream.device());
    enter(stream);
  }

  // The stream that was current on the original device.
  Stream original_stream() const {
    return device_.original_device() == device_.current_device()
               ? replaced_
               : device_.impl().get_stream(device_.original_device());
  }
  Stream current_stream() const { return current_; }
  Device original_device() const { return device_.original_device(); }
  Device current_device() const { return device_.current_device(); }

 private:
  void enter(Stream stream) {
    replaced_ = device_.impl().get_stream(device_.current_device());
    current_ = Stream(device_.current_device(), stream.handle());
    device_.impl().set_stream(current_);
    is_entered_ = true;
  }

  void leave() {
    if (is_entered_) device_.impl().set_stream(replaced_);
    is_entered_ = false;
  }

  InlineDeviceGuard<Impl> device_;
  Stream replaced_, current_;
  bool is_entered_ = false;
};

// These two do nothing, and ask no back end, until they are given something.
template <class Impl>
class InlineOptionalDeviceGuard {
 public:
  explicit InlineOptionalDeviceGuard(std::optional<Device> device = std::nullopt) {
    if (device) guard_.emplace(*device);
  }

  void reset_device(Device device) {
    guard_ ? guard_->reset_device(device) : void(guard_.emplace(device));
  }
  void reset() { guard_.reset(); }

  std::optional<Device> original_device() const {
    return guard_ ? std::optional(guard_->original_device()) : std::nullopt;
  }
  std::optional<Device> current_device() const {
    return guard_ ? std::optional(guard_->current_device()) : std::nullopt;
  }

 private:
  std::optional<InlineDeviceGuard<Impl>> guard_;
};

template <class Impl>
class InlineOptionalStreamGuard {
 public:
  explicit InlineOptionalStreamGuard(std::optional<Stream> stream = std::nullopt) {
    if (stream) guard_.emplace(*stream);
  }

  void reset_stream(Stream stream) {
    guard_ ? guard_->reset_stream(stream) : void(guard_.emplace(stream));
  }
  void reset() { guard_.reset(); }

  std::optional<Stream> original_stream() const {
    return guard_ ? std::optional(guard_->original_stream()) : std::nullopt;
  }
  std::optional<Stream> current_stream() const {
    return guard_ ? std::optional(guard_->current_stream()) : std::nullopt;
  }

 private:
  std::optional<InlineStreamGuard<Impl>> guard_;
};

// Makes each stream current on its device, and leaves the current device alone.
template <class Impl>
class InlineMultiStreamGuard {
 public:
  explicit InlineMultiStreamGuard(std::span<const Stream> streams) {
    replaced_.reserve(streams.size());
    for (const Stream stream : streams) {
      OPSMITH_CHECK(stream.device().index >= 0, "a stream's device must have its index");
      replaced_.push_back(Impl(stream.device().type).get_stream(stream.device()));
    }
    for (const Stream stream : streams) Impl(stream.device().type).set_stream(stream);
  }
  InlineMultiStreamGuard(const InlineMultiStreamGuard&) = delete;
  InlineMultiStreamGuard& operator=(const InlineMultiStreamGuard&) = delete;
  ~InlineMultiStreamGuard() {
    for (const Stream stream : replaced_) Impl(stream.device().type).set_stream(stream);
  }

 private:
  std::vector<Stream> replaced_;
};

using DeviceGuard = InlineDeviceGuard<VirtualGuardImpl>;
using StreamGuard = InlineStreamGuard<VirtualGuardImpl>;
using OptionalDeviceGuard = InlineOptionalDeviceGuard<VirtualGuardImpl>;
using OptionalStreamGuard = InlineOptionalStreamGuard<VirtualGuardImpl>;

}  // namespace opsmith
