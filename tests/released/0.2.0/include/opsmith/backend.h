/* The table through which a back end adds a device to the runtime. It is plain C, and all that a
   back end needs. docs/backends.rst describes it. */
#ifndef OPSMITH_BACKEND_H
#define OPSMITH_BACKEND_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Within a version, structures only grow at their ends, and enumerations only gain members. */
#define OPSMITH_BACKEND_VERSION 1

/* Each failure becomes the Python exception of its name, with the text of `last_error`. */
enum {
  OPSMITH_OK,
  OPSMITH_VALUE_ERROR,
  OPSMITH_INDEX_ERROR,
  OPSMITH_RUNTIME_ERROR,
  OPSMITH_NOT_IMPLEMENTED_ERROR,
  OPSMITH_BUFFER_ERROR,
  OPSMITH_MEMORY_ERROR
};
typedef int32_t OpsmithStatus;

enum {
  OPSMITH_BOOL,
  OPSMITH_UINT8,
  OPSMITH_UINT16,
  OPSMITH_UINT32,
  OPSMITH_UINT64,
  OPSMITH_INT8,
  OPSMITH_INT16,
  OPSMITH_INT32,
  OPSMITH_INT64,
  OPSMITH_FLOAT16,
  OPSMITH_BFLOAT16,
  OPSMITH_FLOAT32,
  OPSMITH_FLOAT64,
  OPSMITH_COMPLEX64,
  OPSMITH_COMPLEX128
};

/* A tensor with one element may be in the CPU's memory, which is valid only during the call. One
   of those may stand for a Python number. */
enum { OPSMITH_ON_DEVICE, OPSMITH_ON_CPU, OPSMITH_NUMBER };

typedef struct OpsmithTensor {
  void* data;
  const int64_t* shape;
  const int64_t* strides; /* In elements. They may be 0 or negative. */
  int32_t ndim;
  int16_t dtype;
  int16_t where;
} OpsmithTensor;

enum {
  OPSMITH_NONE,
  OPSMITH_TENSOR,
  OPSMITH_LIST,
  OPSMITH_INTEGER, /* Also a bool, a dtype, or the position of a choice. */
  OPSMITH_REAL,
  OPSMITH_COMPLEX, /* These three occur only for a Scalar. */
  OPSMITH_UNSIGNED,
  OPSMITH_TRUTH,
  OPSMITH_TEXT,
  OPSMITH_GENERATOR /* A seed, and then a counter to advance atomically. */
};

typedef struct OpsmithValue {
  int32_t kind;
  union {
    OpsmithTensor tensor;
    struct {
      const struct OpsmithValue* items;
      size_t count;
    } list;
    int64_t integer; /* Also for OPSMITH_UNSIGNED and OPSMITH_TRUTH. */
    double parts[2]; /* The real and the imaginary one. */
    struct {
      const char* bytes;
      size_t count;
    } text;
    uint64_t* generator;
  } as;
} OpsmithValue;

typedef struct OpsmithCall {
  const char* name;           /* With its overload, as in "max.dim". */
  const OpsmithValue* values; /* The schema's arguments, and then the outputs to fill. */
  size_t value_count;
  const int8_t* dtypes; /* One for each group of the operator's `dtypes`, or -1. */
  size_t dtype_count;
  int32_t device; /* It is current, and so is the stream. */
  void* stream;
} OpsmithCall;

enum { OPSMITH_TO_DEVICE, OPSMITH_TO_CPU, OPSMITH_WITHIN_DEVICE };

/* Every function may be called from any thread, and none may call Python. A null stream is the
   device's default one. Streams and the table last as long as the process. */
typedef struct OpsmithBackend {
  uint32_t version;
  uint32_t size;                   /* sizeof(OpsmithBackend) */
  const char* (*last_error)(void); /* Of this thread. */

  /* This must initialise no device. */
  OpsmithStatus (*device_count)(int32_t* count);

  /* Each thread has a current device, and a current stream on each device. */
  OpsmithStatus (*get_device)(int32_t* device);
  OpsmithStatus (*set_device)(int32_t device);
  void* (*get_stream)(int32_t device);
  void (*set_stream)(int32_t device, void* stream);

  /* The rest are called with the device that they concern as the current one. */
  OpsmithStatus (*create_stream)(void** stream);
  OpsmithStatus (*query_stream)(void* stream, int32_t* is_done);
  OpsmithStatus (*synchronize_stream)(void* stream);
  OpsmithStatus (*synchronize_device)(void);

  OpsmithStatus (*create_event)(int32_t is_timed, void** event);
  void (*destroy_event)(void* event); /* It may still be pending, or waited for. */
  OpsmithStatus (*record_event)(void* event, void* stream);
  OpsmithStatus (*wait_for_event)(void* event, void* stream);
  OpsmithStatus (*query_event)(void* event, int32_t* is_done);
  OpsmithStatus (*synchronize_event)(void* event);
  OpsmithStatus (*elapsed_milliseconds)(void* start, void* end, double* time);

  /* In the order of the stream. Memory is aligned to 16 bytes, and is never of size 0. */
  OpsmithStatus (*allocate)(size_t bytes, void* stream, void** data);
  void (*release)(void* data, void* stream);
  OpsmithStatus (*copy_bytes)(void* target, const void* source, size_t bytes, int32_t direction,
                              void* stream);

  /* Puts an operator's work on the stream, or gives OPSMITH_NOT_IMPLEMENTED_ERROR. */
  OpsmithStatus (*run)(const OpsmithCall* call);

  /* The rest may be null, or lie beyond `size`. */

  /* Goes back to a device that was current, without initialising it. By default, `set_device`. */
  void (*restore_device)(int32_t device);
  /* Gives back the released memory that is kept for reuse, on every device. It initialises none. */
  OpsmithStatus (*empty_cache)(void);
} OpsmithBackend;

/* A back end's shared library exports this. It gives null if it cannot serve that version. */
#ifdef _WIN32
__declspec(dllexport)
#elif defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const OpsmithBackend* opsmith_backend(uint32_t version);

#ifdef __cplusplus
}
#endif

#endif
