#include "backends.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <map>

#include "base/location.h"
#include "memory.h"
#include "table.h"

namespace opsmith::dispatch {
namespace {

// A child of fork has a back end's memory, but neither its threads nor its devices.
struct Start {
  std::atomic<int> device_count = 0;  // 0 until the back end has started.
  bool is_forked = false;
};

Start starts[detail::kDeviceTypeCount];

Start& start_of(DeviceType type) { return starts[static_cast<int>(type)]; }

void note_start(DeviceType type, int device_count) {
  [[maybe_unused]] static const int watches = pthread_atfork(nullptr, nullptr, [] {
    for (Start& start : starts) start.is_forked = start.device_count > 0;
  });
  start_of(type).device_count = device_count;
}

// The table as it was first released.
constexpr std::size_t kRequiredBytes = offsetof(OpsmithBackend, restore_device);

constexpr std::size_t kStreamsPerDevice = 32;

struct StreamPool {
  std::vector<Stream> streams;
  std::size_t handed_out = 0;
};

StreamPool& pool_of(Device device) {
  static std::map<std::pair<DeviceType, int>, StreamPool> pools;
  return pools[{device.type, device.index}];
}

// Both callers hold the GIL. A back end is never unloaded.
void load(DeviceType type, const char* path) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) OPSMITH_RAISE(Runtime, "cannot load the back end: ", dlerror());
  const auto entry =
      reinterpret_cast<decltype(&opsmith_backend)>(dlsym(library, "opsmith_backend"));
  if (!entry) OPSMITH_RAISE(Runtime, path, " is no back end: it does not export opsmith_backend");
  const OpsmithBackend* table = entry(OPSMITH_BACKEND_VERSION);
  if (!table || table->version != OPSMITH_BACKEND_VERSION || table->size < kRequiredBytes) {
    OPSMITH_RAISE(Runtime, path, " does not offer version ", OPSMITH_BACKEND_VERSION,
                  " of the table");
  }
  for (std::size_t at = offsetof(OpsmithBackend, last_error); at < kRequiredBytes;
       at += sizeof(void*)) {
    if (std::ranges::count(std::span(reinterpret_cast<const char*>(table) + at, sizeof(void*)),
                           0) == sizeof(void*)) {
      OPSMITH_RAISE(Runtime, path, " leaves a function of the table null");
    }
  }
  OpsmithBackend known{};
  std::memcpy(&known, table, std::min<std::size_t>(table->size, sizeof(known)));
  register_guard_impl(*new TableGuardImpl(type, known));
}

void load_cuda(DeviceType type) {
  if (type != DeviceType::CUDA) return;
  const char* given = std::getenv("OPSMITH_CUDA_LIBRARY");
  const std::string path = given ? given : beside_module("libopsmith_cuda.so");
  OPSMITH_CHECK(
      given || access(path.c_str(), F_OK) == 0,
      "there is no back end for the device cuda: this Opsmith was built without OPSMITH_CUDA=ON");
  load(type, path.c_str());
}

[[maybe_unused]] const auto installed = detail::load_guard_impl = load_cuda;

}  // namespace

void check_not_forked(DeviceType type) {
  if (start_of(type).is_forked)
    OPSMITH_RAISE(Runtime, "a device cannot be used after a fork, once the parent has used one",
                  type == DeviceType::CUDA ? " or counted the GPUs" : "",
                  "; start processes with 'spawn'");
}

const OpsmithBackend& backend_of(DeviceType type) {
  check_not_forked(type);
  return static_cast<const TableGuardImpl&>(guard_impl(type)).table;
}

void load_private_use(const char* path) {
  if (detail::guard_impls[static_cast<int>(DeviceType::PrivateUse1)])
    OPSMITH_RAISE(Runtime, "a private-use back end is loaded already");
  load(DeviceType::PrivateUse1, path);
}

void empty_cache(DeviceType type) {
  if (start_of(type).device_count == 0) return;
  const OpsmithBackend& backend = backend_of(type);
  if (backend.empty_cache) check(backend, backend.empty_cache());
}

void check(const OpsmithBackend& backend, OpsmithStatus status) {
  if (status == OPSMITH_OK) return;
  const bool is_known = status > OPSMITH_OK && status <= OPSMITH_MEMORY_ERROR;
  const char* message = backend.last_error();
  detail::fail(is_known ? static_cast<ErrorKind>(status - 1) : ErrorKind::Runtime,
               {message ? message : "the back end failed"});
}

int count_devices(DeviceType type) noexcept {
  // A count of 0 would send the child to the CPU in silence, where a use tells what is wrong.
  if (start_of(type).is_forked) return std::min<int>(start_of(type).device_count, INT8_MAX + 1);
  try {
    const int count = guard_impl(type).device_count();
    // Counting starts CUDA's driver, which does not survive a fork.
    if (type == DeviceType::CUDA) note_start(type, count);
    return std::min(count, INT8_MAX + 1);
  } catch (const std::exception&) {
    return 0;
  }
}

detail::Place resolve(detail::Place place) {
  const auto [type, index] = place.device;
  if (type == DeviceType::CPU || type == DeviceType::Meta) {
    OPSMITH_CHECK(index <= 0, "there is no device ", place.device);
    return {{type}, place.is_fake && type == DeviceType::CPU};
  }
  if (place.is_fake) return {{type, std::max<std::int8_t>(index, 0)}, true};
  backend_of(type);
  const int count = guard_impl(type).device_count();
  note_start(type, count);
  OPSMITH_CHECK(index < count && count > 0, "there is no device ", place.device,
                ": the back end has ", count);
  return {index < 0 ? guard_impl(type).get_device() : place.device};
}

Stream next_stream(Device device) {
  StreamPool& pool = pool_of(device);
  if (pool.streams.size() < kStreamsPerDevice) {
    const DeviceGuard guard(device);
    pool.streams.push_back(guard_impl(device.type).create_stream());
  }
  return pool.streams[pool.handed_out++ % kStreamsPerDevice];
}

bool is_own_stream(Stream stream) {
  const std::vector<Stream>& streams = pool_of(stream.device()).streams;
  return !stream.handle() || std::ranges::find(streams, stream) != streams.end();
}

void run(Device device, const char* name, std::span<const OpsmithValue> values,
         std::span<const std::int8_t> dtypes) {
  const OpsmithBackend& backend = backend_of(device.type);
  const OpsmithCall call{name,
                         values.data(),
                         values.size(),
                         dtypes.data(),
                         dtypes.size(),
                         device.index,
                         current_stream(device).handle()};
  check(backend, backend.run(&call));
}

Argument::Argument(const Tensor& tensor) : value(device::box(tensor)) { note_use(tensor); }

void call(detail::Place place, const char* name, std::initializer_list<Argument> arguments,
          std::optional<DType> dtype) {
  if (!place.has_data()) return;
  std::vector<OpsmithValue> values;
  for (const Argument& argument : arguments) values.push_back(argument.value);
  const auto code = static_cast<std::int8_t>(dtype.value_or(DType()));
  const DeviceGuard guard(place.device);
  run(place.device, name, values, {&code, dtype.has_value()});
}

}  // namespace opsmith::dispatch
