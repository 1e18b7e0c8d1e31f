// Streams and events, as a graph of work that runs only when the host waits for some of it.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <map>

#include "machine.h"

using mock::call_in_context;

namespace {

using Clock = std::chrono::steady_clock;

struct Work {
  int device;
  std::uint64_t number;
  std::function<void()> run;  // Empty for a mark or a wait.
  std::vector<std::shared_ptr<Work>> after;
  bool is_done = false;
  int polls = 0;
  Clock::time_point done_at = {};
};

}  // namespace

struct MockStream {
  int device;
  bool is_blocking;  // It and the legacy default stream wait for each other.
  bool is_destroyed = false;
  std::shared_ptr<Work> last = {};
};

struct MockEvent {
  int device;
  bool is_timed;
  std::shared_ptr<Work> mark = {};
};

namespace {

constexpr std::uintptr_t kLegacy = 1, kPerThread = 2;

// A destroyed stream stays, since its work still runs.
auto& streams = *new std::vector<MockStream*>;

MockStream* make_stream(int device, bool is_blocking) {
  return streams.emplace_back(new MockStream{device, is_blocking});
}

MockStream& legacy_of(int device) {
  static MockStream* legacy[mock::kDevices];
  return *(legacy[device] ? legacy[device] : legacy[device] = make_stream(device, true));
}

MockStream& stream_of(int device, cudaStream_t handle) {
  static thread_local MockStream* own[mock::kDevices];
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  if (number <= kLegacy) return legacy_of(device);
  if (number == kPerThread)
    return *(own[device] ? own[device] : own[device] = make_stream(device, true));
  if (std::ranges::find(streams, handle) == streams.end() || handle->is_destroyed)
    mock::abort_with("a stream was used that does not exist");
  return *handle;
}

std::shared_ptr<Work> append(MockStream& stream, std::function<void()> run = {}) {
  static std::uint64_t count = 0;
  auto work = std::make_shared<Work>(Work{stream.device, ++count, std::move(run), {}});
  const MockStream* legacy = &legacy_of(stream.device);
  for (const MockStream* other : streams) {
    const bool is_implied = other->device == stream.device && other->is_blocking &&
                            stream.is_blocking && (other == legacy || &stream == legacy);
    if ((other == &stream || is_implied) && other->last) work->after.push_back(other->last);
  }
  return stream.last = work;
}

// Of any two that may run in either order, the later goes first, which shows a missing wait.
void finish(std::vector<std::shared_ptr<Work>> pending) {
  const auto number = [](const auto& work) { return work->number; };
  std::erase(pending, nullptr);
  std::ranges::sort(pending, {}, number);
  while (!pending.empty()) {
    const std::shared_ptr<Work> work = pending.back();
    if (!work->after.empty()) {
      std::ranges::sort(work->after, {}, number);
      pending.insert(pending.end(), work->after.begin(), work->after.end());
      work->after.clear();
      continue;
    }
    pending.pop_back();
    if (work->is_done) continue;
    if (work->run) mock::open_memory(work->device), work->run(), work->run = {};
    work->is_done = true, work->done_at = Clock::now();
  }
  mock::open_memory(-1);
}

// A loop that polls must end, so work that is asked about often enough does run.
cudaError_t poll(const std::shared_ptr<Work>& work) {
  if (work && ++work->polls > 100) finish({work});
  return !work || work->is_done ? cudaSuccess : cudaErrorNotReady;
}

}  // namespace

cudaError_t mock::enqueue(int device, cudaStream_t handle, std::function<void()> work) {
  MockStream& stream = stream_of(device, handle);
  if (stream.device != device) return cudaErrorInvalidResourceHandle;
  return append(stream, std::move(work)), cudaSuccess;
}

void mock::finish_all(int device) {
  std::vector<std::shared_ptr<Work>> lasts;
  for (const MockStream* stream : streams) {
    if (stream->device == device) lasts.push_back(stream->last);
  }
  finish(std::move(lasts));
}

cudaError_t mockLaunch(void (*kernel)(const void*), const void* parameters, std::size_t bytes,
                       cudaStream_t stream) {
  std::vector<std::max_align_t> copy(bytes / sizeof(std::max_align_t) + 1);
  std::memcpy(copy.data(), parameters, bytes);
  return call_in_context([&](int device) {
    return mock::enqueue(device, stream, [kernel, copy = std::move(copy)] { kernel(copy.data()); });
  });
}

cudaError_t cudaDeviceSynchronize() {
  return call_in_context([](int device) { return mock::finish_all(device), cudaSuccess; });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return call_in_context([&](int device) {
    return *stream = make_stream(device, flags != cudaStreamNonBlocking), cudaSuccess;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call_in_context(
      [&](int device) { return stream_of(device, stream).is_destroyed = true, cudaSuccess; });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return call_in_context([&](int device) { return poll(stream_of(device, stream).last); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call_in_context(
      [&](int device) { return finish({append(stream_of(device, stream))}), cudaSuccess; });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return call_in_context([&](int device) {
    if (event->mark) append(stream_of(device, stream))->after.push_back(event->mark);
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call_in_context([&](int device) {
    return *event = new MockEvent{device, !(flags & cudaEventDisableTiming)}, cudaSuccess;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call_in_context([&](int) { return delete event, cudaSuccess; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  return call_in_context([&](int device) {
    MockStream& stream = stream_of(device, handle);
    if (stream.device != event->device) return cudaErrorInvalidResourceHandle;
    return event->mark = append(stream), cudaSuccess;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call_in_context([&](int) { return poll(event->mark); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call_in_context([&](int) { return finish({event->mark}), cudaSuccess; });
}

cudaError_t cudaEventElapsedTime(float* time, cudaEvent_t start, cudaEvent_t end) {
  return call_in_context([&](int) {
    if (!start->is_timed || !end->is_timed || !start->mark || !end->mark)
      return cudaErrorInvalidResourceHandle;
    if (!start->mark->is_done || !end->mark->is_done) return cudaErrorNotReady;
    const auto elapsed = end->mark->done_at - start->mark->done_at;
    return *time = std::chrono::duration<float, std::milli>(elapsed).count(), cudaSuccess;
  });
}
