// Tensors to and from DLPack.
#pragma once

#include "../core/exchange.h"
#include "python.h"

// The structures that version 1.3 of the specification lays down, under names of our own.
namespace opsmith::bind::dl {

inline constexpr std::int32_t kCpu = 1;
inline constexpr std::int32_t kCuda = 2;
inline constexpr std::int32_t kPinnedCpu = 3;
inline constexpr std::int32_t kExtension = 12;
inline constexpr std::int32_t kCudaManaged = 13;

enum Flags : std::uint64_t { kReadOnly = 1, kIsCopy = 2 };

struct Version {
  std::uint32_t major_number, minor_number;
};

struct Tensor {
  void* data;
  std::int32_t device_type, device_index;
  std::int32_t ndim;
  std::uint8_t code, bits;
  std::uint16_t lanes;
  const std::int64_t* shape;
  const std::int64_t* strides;  // Null means contiguous, before version 1.2.
  std::uint64_t byte_offset;
};

struct Legacy {
  Tensor tensor;
  void* context;
  void (*deleter)(Legacy*);
};

struct Versioned {
  Version version;
  void* context;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  Tensor tensor;
};

// The table behind a class's `__dlpack_c_exchange_api__`.
struct ExchangeApi {
  Version version;
  const ExchangeApi* older;
  void (*allocate)();
  void (*export_managed)();
  void (*import_managed)();
  int (*describe)(void* object, Tensor* description);  // May be null.
  int (*current_stream)(std::int32_t device_type, std::int32_t device_index, void** stream);
};

}  // namespace opsmith::bind::dl

namespace opsmith::bind {

// DLPack's type for the tensor's device. Raises BufferError if it has no data.
std::int32_t dlpack_device_type(const Tensor& tensor);

// The device that DLPack numbers so. Raises unless the library knows it.
Device device_from_dlpack(std::int32_t type, std::int32_t index);

// Calls the object's `__dlpack__`.
Tensor import_dlpack(PyObject* object);
Tensor consume_capsule(PyObject* capsule);
Object export_dlpack(const AsDLPack& what);

// The class's exchange table, if it has one of our major version that can describe a tensor.
const dl::ExchangeApi* find_exchange_api(PyTypeObject* type);

// A tensor in the storage that `keep` makes for `owner`.
Tensor borrow_described(const dl::Tensor& description, PyObject* owner,
                        detail::Storage* (*keep)(PyObject* owner));

}  // namespace opsmith::bind
