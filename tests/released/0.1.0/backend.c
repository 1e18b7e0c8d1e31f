/* Version 1 of the table: one device in host memory, whose work is done at once. It has `add` for
   rows of float32. */
#include <opsmith/backend.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local void* current_stream;
static char token;

static const char* last_error(void) { return "the frozen back end lacks it"; }
static OpsmithStatus device_count(int32_t* count) { return *count = 1, OPSMITH_OK; }
static OpsmithStatus get_device(int32_t* device) { return *device = 0, OPSMITH_OK; }
static OpsmithStatus set_device(int32_t device) {
  return device ? OPSMITH_VALUE_ERROR : OPSMITH_OK;
}
static void* get_stream(int32_t device) { return current_stream; }
static void set_stream(int32_t device, void* stream) { current_stream = stream; }
static OpsmithStatus create_stream(void** stream) { return *stream = &token, OPSMITH_OK; }
static OpsmithStatus query(void* work, int32_t* is_done) { return *is_done = 1, OPSMITH_OK; }
static OpsmithStatus synchronize(void* work) { return OPSMITH_OK; }
static OpsmithStatus synchronize_device(void) { return OPSMITH_OK; }
static OpsmithStatus create_event(int32_t timed, void** event) { return create_stream(event); }
static void destroy_event(void* event) {}
static OpsmithStatus order(void* event, void* stream) { return OPSMITH_OK; }
static OpsmithStatus elapsed(void* start, void* end, double* ms) { return *ms = 1.5, OPSMITH_OK; }
static void release(void* data, void* stream) { free(data); }

static OpsmithStatus allocate(size_t bytes, void* stream, void** data) {
  return (*data = malloc(bytes)) ? OPSMITH_OK : OPSMITH_MEMORY_ERROR;
}

static OpsmithStatus copy_bytes(void* to, const void* from, size_t bytes, int32_t way, void* on) {
  memcpy(to, from, bytes);
  return OPSMITH_OK;
}

static int is_row(const OpsmithValue* value) {
  const OpsmithTensor* tensor = &value->as.tensor;
  return value->kind == OPSMITH_TENSOR && tensor->where == OPSMITH_ON_DEVICE && tensor->ndim == 1 &&
         tensor->dtype == OPSMITH_FLOAT32;
}

static float* at(const OpsmithValue* value, int64_t i) {
  return (float*)value->as.tensor.data + i * value->as.tensor.strides[0];
}

static OpsmithStatus run(const OpsmithCall* call) {
  const OpsmithValue* values = call->values;
  if (strcmp(call->name, "add") || call->value_count != 4 || call->dtype_count != 1 ||
      call->dtypes[0] != OPSMITH_FLOAT32 || call->device != 0 || call->stream != current_stream ||
      !is_row(values) || !is_row(values + 1) || values[2].kind != OPSMITH_REAL)
    return OPSMITH_NOT_IMPLEMENTED_ERROR;
  for (int64_t i = 0; i < values[3].as.tensor.shape[0]; ++i)
    *at(values + 3, i) = *at(values, i) + values[2].as.parts[0] * *at(values + 1, i);
  return OPSMITH_OK;
}

const OpsmithBackend* opsmith_backend(uint32_t version) {
  static const OpsmithBackend table = {1,
                                       sizeof(OpsmithBackend),
                                       last_error,
                                       device_count,
                                       get_device,
                                       set_device,
                                       get_stream,
                                       set_stream,
                                       create_stream,
                                       query,
                                       synchronize,
                                       synchronize_device,
                                       create_event,
                                       destroy_event,
                                       order,
                                       order,
                                       query,
                                       synchronize,
                                       elapsed,
                                       allocate,
                                       release,
                                       copy_bytes,
                                       run};
  return version == 1 ? &table : NULL;
}
