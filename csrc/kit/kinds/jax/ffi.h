// The parts of XLA's foreign function interface that its version 0.1 lays down, under names of our
// own. A library thus builds without JAX.
#pragma once

#include <cstddef>
#include <cstdint>

namespace opsmith::bind::xla {

// Most structures start so. Later releases only add to their ends.
struct Header {
  std::size_t size;
  struct Addition* additions = nullptr;
};

struct Version : Header {
  int major_number, minor_number;
};

// XLA calls a handler with this once, to ask which version it speaks.
inline constexpr int kAsksForVersion = 1;

struct Addition {
  std::size_t size;
  int sort;
  Addition* next;
  struct {
    std::size_t size;
    Version version;
    std::uint32_t traits;
  }* metadata;
};

struct Buffer : Header {
  int dtype;
  void* data;
  std::int64_t ndim;
  const std::int64_t* shape;
};

struct Buffers : Header {
  std::int64_t count;
  const int* sorts;
  const Buffer* const* items;
};

struct Bytes {
  const char* data;
  std::size_t size;
};

inline constexpr int kBytesAttribute = 4;

struct Attributes : Header {
  std::int64_t count;
  const int* sorts;
  const Bytes* const* names;
  const void* const* items;
};

struct Failure;
struct Context;

enum class Code : int { Argument = 3, Memory = 8, NotImplemented = 12, Internal = 13 };

struct FailureRequest : Header {
  const char* message;
  Code code;
};

struct StreamRequest : Header {
  Context* context;
  void* stream = nullptr;
};

struct MemoryRequest : Header {
  Context* context;
  std::size_t bytes, alignment;
  void* data = nullptr;
};

struct ReleaseRequest : Header {
  Context* context;
  std::size_t bytes;
  void* data;
};

struct FailureHolder : Header {
  Failure* failure;
};

// The functions without parameters are not used.
struct Api : Header {
  Version version;
  const void* internals;
  Failure* (*fail)(FailureRequest*);
  void (*read_failure)();
  void (*forget_failure)(FailureHolder*);
  void (*register_handler)();
  Failure* (*get_stream)(StreamRequest*);
  void (*for_types_and_state[4])();
  Failure* (*allocate)(MemoryRequest*);
  Failure* (*release)(ReleaseRequest*);
};

struct Invocation : Header {
  const Api* api;
  Context* context;
  int stage;
  Buffers arguments, results;
  Attributes attributes;
};

// It gives null for success.
using Handler = Failure*(const Invocation* invocation);

}  // namespace opsmith::bind::xla
