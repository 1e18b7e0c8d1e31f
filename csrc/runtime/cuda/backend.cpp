// The CUDA back end's side of the C table.
#include <opsmith/backend.h>

#include <string>

#include "kit/core/loops.h"
#include "kit/device/unboxing.h"
#include "maths/indexing.h"
#include "memory.h"
#include "platform.h"

namespace opsmith::cuda {
namespace {

using detail::Frame;

constexpr CUDAGuardImpl impl;
thread_local std::string last_error;

template <class Function>
OpsmithStatus attempt(Function function) noexcept {
  try {
    function();
    return OPSMITH_OK;
  } catch (const Error& error) {
    last_error = error.what();
    return OPSMITH_VALUE_ERROR + static_cast<int>(error.kind());
  } catch (const std::exception& error) {
    last_error = error.what();
    return OPSMITH_RUNTIME_ERROR;
  }
}

Device at(std::int32_t index) { return {DeviceType::CUDA, static_cast<std::int8_t>(index)}; }
Stream here(void* handle) { return Stream(current_device(), handle); }

template <void (*Function)(const Tensor&, std::span<const DimIndex>, const Tensor&)>
void run_indexing(Frame& call) {
  std::vector<DimIndex> indices;
  std::int64_t dim = 0;
  for (const std::optional<Tensor>& positions :
       call.get<std::span<const std::optional<Tensor>>>(1)) {
    if (positions) indices.push_back({dim, *positions, dim});
    ++dim;
  }
  Function(call.get<Tensor>(0), indices, call.get<Tensor>(2));
}

// What the runtime's composite operators ask of a back end.
constexpr detail::Operator kPrimitives[] = {
    {.name = "copy_",
     .arguments = 2,
     .results = 0,
     .run = [](Frame& call) { opsmith::copy(call.get<Tensor>(0), call.get<Tensor>(1)); },
     .codes = "TT"},
    {.name = "index", .arguments = 3, .results = 0, .run = run_indexing<take_at>, .codes = "TTT"},
    {.name = "index_put_",
     .arguments = 3,
     .results = 0,
     .run = run_indexing<put_at>,
     .codes = "TTT"},
};

constexpr OpsmithBackend kTable{
    .version = OPSMITH_BACKEND_VERSION,
    .size = sizeof(OpsmithBackend),
    .last_error = [] { return last_error.c_str(); },
    .device_count =
        [](std::int32_t* count) { return attempt([&] { *count = impl.device_count(); }); },
    .get_device =
        [](std::int32_t* index) { return attempt([&] { *index = impl.get_device().index; }); },
    .set_device = [](std::int32_t index) { return attempt([&] { impl.set_device(at(index)); }); },
    .get_stream = [](std::int32_t index) { return impl.get_stream(at(index)).handle(); },
    .set_stream = [](std::int32_t index,
                     void* stream) { impl.set_stream(Stream(at(index), stream)); },
    .create_stream =
        [](void** stream) { return attempt([&] { *stream = impl.create_stream().handle(); }); },
    .query_stream =
        [](void* stream, std::int32_t* is_done) {
          return attempt([&] { *is_done = impl.query_stream(here(stream)); });
        },
    .synchronize_stream =
        [](void* stream) { return attempt([&] { impl.synchronize_stream(here(stream)); }); },
    .synchronize_device = [] { return attempt([] { impl.synchronize_device(); }); },
    .create_event =
        [](std::int32_t is_timed, void** event) {
          return attempt([&] { *event = impl.create_event(is_timed); });
        },
    .destroy_event = [](void* event) { impl.destroy_event(event); },
    .record_event =
        [](void* event, void* stream) {
          return attempt([&] { impl.record_event(event, here(stream)); });
        },
    .wait_for_event =
        [](void* event, void* stream) {
          return attempt([&] { impl.wait_for_event(event, here(stream)); });
        },
    .query_event =
        [](void* event, std::int32_t* is_done) {
          return attempt([&] { *is_done = impl.query_event(event); });
        },
    .synchronize_event =
        [](void* event) { return attempt([&] { impl.synchronize_event(event); }); },
    .elapsed_milliseconds =
        [](void* start, void* end, double* time) {
          return attempt([&] { *time = impl.elapsed_milliseconds(start, end); });
        },
    .allocate =
        [](std::size_t bytes, void* stream, void** data) {
          return attempt([&] { *data = allocate(bytes, static_cast<cudaStream_t>(stream)); });
        },
    .release = [](void* data, void* stream) { release(data, static_cast<cudaStream_t>(stream)); },
    .copy_bytes =
        [](void* target, const void* source, std::size_t bytes, std::int32_t, void* stream) {
          return attempt([&] {
            check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault,
                                  static_cast<cudaStream_t>(stream)));
          });
        },
    .run =
        [](const OpsmithCall* call) {
          return attempt([&] { device::run_cuda_kernel(*call, kPrimitives); });
        },
    .restore_device = [](std::int32_t index) { impl.restore_device(at(index)); },
    .empty_cache = [] { return attempt(empty_cache); },
};

}  // namespace
}  // namespace opsmith::cuda

const OpsmithBackend* opsmith_backend(std::uint32_t version) {
  return version == OPSMITH_BACKEND_VERSION ? &opsmith::cuda::kTable : nullptr;
}
