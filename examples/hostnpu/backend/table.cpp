// Two devices in host memory, behind Opsmith's table.
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "kernels.h"
#include "queue.h"

namespace hostnpu {
namespace {

constexpr int kDevices = 2;

thread_local std::int32_t current_device = 0;
thread_local void* current_streams[kDevices] = {};
thread_local std::string last_error;

std::atomic<int> started_devices = 0, live_blocks = 0;

// A device starts on first use. Its first queue is the default stream.
class Device {
 public:
  static Device& at(std::int32_t index) {
    static Device* const devices = new Device[kDevices];
    return devices[index];
  }

  Queue& queue(void* stream) { return stream ? *static_cast<Queue*>(stream) : *queues().front(); }

  std::vector<Queue*> queues(bool adds_one = false) {
    const std::lock_guard lock(mutex_);
    if (queues_.empty()) queues_.push_back(new Queue), ++started_devices;
    if (adds_one) queues_.push_back(new Queue);
    return queues_;
  }

 private:
  std::mutex mutex_;
  std::vector<Queue*> queues_;
};

Queue& queue_of(void* stream) { return Device::at(current_device).queue(stream); }

// Recording replaces the mark, which those who wait for the earlier one have copied.
struct Event {
  std::mutex mutex;
  Mark mark;
};

Mark mark_of(void* event) {
  const std::lock_guard lock(static_cast<Event*>(event)->mutex);
  return static_cast<Event*>(event)->mark;
}

// No exception may cross the table.
template <class Function>
OpsmithStatus attempt(Function function) {
  try {
    function();
    return OPSMITH_OK;
  } catch (const Refusal& refusal) {
    last_error = refusal.message;
    return refusal.status;
  } catch (const std::exception& error) {
    last_error = error.what();
    return OPSMITH_RUNTIME_ERROR;
  }
}

void* allocate(std::size_t bytes) {
  void* data = std::malloc(bytes);
  if (!data) throw Refusal{OPSMITH_MEMORY_ERROR, "the npu is out of memory"};
  ++live_blocks;
  return data;
}

void run(const OpsmithCall& call) {
  if (call.device != current_device)
    throw Refusal{OPSMITH_RUNTIME_ERROR, "the call's device is not current"};
  queue_of(call.stream).post(prepare(call));
}

constexpr OpsmithBackend kTable{
    .version = OPSMITH_BACKEND_VERSION,
    .size = sizeof(OpsmithBackend),
    .last_error = [] { return last_error.c_str(); },
    .device_count = [](std::int32_t* count) { return attempt([&] { *count = kDevices; }); },
    .get_device = [](std::int32_t* device) { return attempt([&] { *device = current_device; }); },
    .set_device = [](std::int32_t device) { return attempt([&] { current_device = device; }); },
    .get_stream = [](std::int32_t device) { return current_streams[device]; },
    .set_stream = [](std::int32_t device, void* stream) { current_streams[device] = stream; },
    .create_stream =
        [](void** stream) {
          return attempt([&] { *stream = Device::at(current_device).queues(true).back(); });
        },
    .query_stream =
        [](void* stream, std::int32_t* is_done) {
          return attempt([&] { *is_done = queue_of(stream).is_idle(); });
        },
    .synchronize_stream =
        [](void* stream) { return attempt([&] { queue_of(stream).wait_until_idle(); }); },
    .synchronize_device =
        [] {
          return attempt([] {
            for (Queue* queue : Device::at(current_device).queues()) queue->wait_until_idle();
          });
        },
    .create_event = [](std::int32_t, void** event) { return attempt([&] { *event = new Event; }); },
    .destroy_event = [](void* event) { delete static_cast<Event*>(event); },
    .record_event =
        [](void* event, void* stream) {
          return attempt([&] {
            const std::lock_guard lock(static_cast<Event*>(event)->mutex);
            static_cast<Event*>(event)->mark = queue_of(stream).mark();
          });
        },
    .wait_for_event =
        [](void* event, void* stream) {
          return attempt([&] { queue_of(stream).post([mark = mark_of(event)] { mark.wait(); }); });
        },
    .query_event =
        [](void* event, std::int32_t* is_done) {
          return attempt([&] {
            *is_done = mark_of(event).wait_for(Clock::duration()) == std::future_status::ready;
          });
        },
    .synchronize_event = [](void* event) { return attempt([&] { mark_of(event).wait(); }); },
    .elapsed_milliseconds =
        [](void* start, void* end, double* time) {
          return attempt([&] {
            *time =
                std::chrono::duration<double, std::milli>(mark_of(end).get() - mark_of(start).get())
                    .count();
          });
        },
    .allocate = [](std::size_t bytes, void*,
                   void** data) { return attempt([&] { *data = allocate(bytes); }); },
    .release =
        [](void* data, void* stream) {
          attempt([&] { queue_of(stream).post([data] { std::free(data), --live_blocks; }); });
        },
    .copy_bytes =
        [](void* target, const void* source, std::size_t bytes, std::int32_t, void* stream) {
          return attempt(
              [&] { queue_of(stream).post([=] { std::memmove(target, source, bytes); }); });
        },
    .run = [](const OpsmithCall* call) { return attempt([&] { run(*call); }); },
};

}  // namespace
}  // namespace hostnpu

const OpsmithBackend* opsmith_backend(std::uint32_t version) {
  return version == OPSMITH_BACKEND_VERSION ? &hostnpu::kTable : nullptr;
}

// These let tests see what the runtime has asked for, and hold a stream's work back.
#pragma GCC visibility push(default)
extern "C" int hostnpu_started_devices() { return hostnpu::started_devices; }
extern "C" int hostnpu_live_blocks() { return hostnpu::live_blocks; }
extern "C" void hostnpu_set_paused(int device, void* stream, bool is_paused) {
  hostnpu::Device::at(device).queue(stream).set_paused(is_paused);
}
#pragma GCC visibility pop
