#include "memory.h"

#include <algorithm>
#include <atomic>

#include "backends.h"
#include "base/fork_safe_mutex.h"

namespace opsmith::dispatch {
namespace {

class DeviceStorage : public detail::Storage {
 public:
  void note(Stream stream) {
    const std::lock_guard lock(fork_safe_mutex<DeviceStorage>());
    if (std::ranges::find(users_, stream) == users_.end()) users_.push_back(stream);
  }

  void note_foreign() { has_foreign_user_ = true; }

 protected:
  // Calls the function with the device current, once no other package's stream can use the memory.
  // If the device has failed, or this is a child of fork, the memory is past saving anyway.
  template <class Function>
  void retire(Function function) noexcept {
    try {
      const OpsmithBackend& backend = backend_of(place.device.type);
      const DeviceGuard guard(place.device);
      if (has_foreign_user_) check(backend, backend.synchronize_device());
      function(backend);
    } catch (const std::exception&) {
    }
  }

  std::vector<Stream> users_;

 private:
  std::atomic<bool> has_foreign_user_ = false;
};

// It is released in the order of the stream that allocated it, which first waits for the others.
class OwnedStorage final : public DeviceStorage {
 public:
  OwnedStorage(Device device, std::size_t bytes) : stream_(current_stream(device)) {
    if (bytes == 0) return;
    const OpsmithBackend& backend = backend_of(device.type);
    const DeviceGuard guard(device);
    check(backend, backend.allocate(bytes, stream_.handle(), &data_));
    begin = static_cast<char*>(data_), end = begin + bytes;
  }

  ~OwnedStorage() override {
    if (!data_) return;
    retire([this](const OpsmithBackend& backend) {
      for (const Stream user : users_) wait_for_stream(stream_, user);
      backend.release(data_, stream_.handle());
    });
  }

 private:
  const Stream stream_;
  void* data_ = nullptr;
};

// Its owner may reuse it at once on a stream that is unknown here, so the work must be done first.
class ImportedStorage final : public DeviceStorage {
 public:
  explicit ImportedStorage(const Tensor& tensor) : tensor_(tensor) {
    place = detail::place_of(tensor), read_only = tensor.is_read_only();
  }

  ~ImportedStorage() override {
    retire([this](const OpsmithBackend& backend) {
      for (const Stream user : users_) backend.synchronize_stream(user.handle());
    });
  }

 private:
  const Tensor tensor_;
};

DeviceStorage* storage_of(const Tensor& tensor) {
  return dynamic_cast<DeviceStorage*>(detail::impl(tensor).storage);
}

}  // namespace

detail::Storage* allocate(Device device, std::size_t bytes) {
  return new OwnedStorage(device, bytes);
}

void note_use(const Tensor& tensor, Stream stream) {
  if (DeviceStorage* storage = storage_of(tensor)) storage->note(stream);
}

void note_use(const Tensor& tensor) {
  if (DeviceStorage* storage = storage_of(tensor)) storage->note(current_stream(tensor.device()));
}

void note_foreign_use(const Tensor& tensor) {
  if (DeviceStorage* storage = storage_of(tensor)) storage->note_foreign();
}

Tensor watched(const Tensor& tensor) {
  const detail::Place place = detail::place_of(tensor);
  if (place.is_cpu() || !place.has_data() || storage_of(tensor)) return tensor;
  return adopt(new ImportedStorage(tensor), detail::impl(tensor).data(), tensor.shape(),
               tensor.strides().data(), tensor.dtype());
}

}  // namespace opsmith::dispatch
