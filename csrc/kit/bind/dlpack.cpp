#include "dlpack.h"

#include <type_traits>

#include "extension.h"
#include "object_storage.h"

namespace opsmith::bind {
namespace {

constexpr dl::Version kVersion{1, 3};

template <class Managed>
constexpr bool kIsVersioned = std::is_same_v<Managed, dl::Versioned>;
template <class Managed>
constexpr const char* kFresh = kIsVersioned<Managed> ? "dltensor_versioned" : "dltensor";
template <class Managed>
constexpr const char* kUsed = kIsVersioned<Managed> ? "used_dltensor_versioned" : "used_dltensor";

// Raises unless a kernel can read what is described.
DType checked_dtype(const dl::Tensor& tensor) {
  OPSMITH_CHECK(tensor.ndim >= 0, "the array has ", tensor.ndim, " dimensions");
  const auto is = [&](DType dtype) {
    return itemsize(dtype) * 8 == tensor.bits && detail::row_of(dtype).dlpack_code == tensor.code &&
           tensor.lanes == 1;
  };
  if (is(DType::Float32)) return DType::Float32;
  for (int code = library().dtypes; code-- > 0;) {
    if (is(DType(code))) return DType(code);
  }
  OPSMITH_RAISE(Value, "the dtype is not supported (DLPack's code ", tensor.code, ", with ",
                tensor.bits, " bits and ", tensor.lanes, " lanes)");
}

Tensor view_described(detail::Storage* storage, const dl::Tensor& described, DType dtype,
                      Device device) {
  storage->place = {device};
  char* data = static_cast<char*>(described.data);
  Tensor tensor = adopt(storage, data ? data + described.byte_offset : data,
                        Ints(described.shape, described.ndim), described.strides, dtype);
  OPSMITH_CHECK(data || tensor.numel() == 0, "the array has no memory: it only stands for one");
  check_aligned(tensor);
  return tensor;
}

template <class Managed>
class ManagedStorage final : public detail::Storage {
 public:
  explicit ManagedStorage(Managed* managed) : managed_(managed) {
    if constexpr (kIsVersioned<Managed>) read_only = managed->flags & dl::kReadOnly;
  }
  ~ManagedStorage() override {
    if (managed_->deleter) managed_->deleter(managed_);
  }

 private:
  Managed* managed_;
};

template <class Managed>
struct Lent {
  Managed managed;
  Tensor tensor;
  detail::Lease lease;

  static void destroy(Managed* managed) { delete static_cast<Lent*>(managed->context); }
};

// Until it is renamed, the capsule owns its tensor.
template <class Managed>
Tensor consume(PyObject* capsule) {
  auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule, kFresh<Managed>));
  if constexpr (kIsVersioned<Managed>) {
    OPSMITH_CHECK(managed->version.major_number == kVersion.major_number, "DLPack ",
                  managed->version.major_number, " is not supported");
  }
  const Device device =
      device_from_dlpack(managed->tensor.device_type, managed->tensor.device_index);
  const DType dtype = checked_dtype(managed->tensor);
  auto* storage = new ManagedStorage<Managed>(managed);
  PyCapsule_SetName(capsule, kUsed<Managed>);
  return view_described(storage, managed->tensor, dtype, device);
}

template <class Managed>
Object make_capsule(const AsDLPack& what) {
  const std::int32_t device_type = dlpack_device_type(what.tensor);
  auto* exported = new Lent<Managed>{{}, what.tensor, {detail::impl(what.tensor).storage, true}};
  const Tensor& tensor = exported->tensor;
  Managed& managed = exported->managed;
  managed.context = exported;
  managed.deleter = Lent<Managed>::destroy;
  managed.tensor = {
      .data = detail::impl(tensor).data(),
      .device_type = device_type,
      .device_index = device_type == dl::kCpu ? 0 : tensor.device().index,
      .ndim = static_cast<std::int32_t>(tensor.ndim()),
      .code = detail::row_of(tensor.dtype()).dlpack_code,
      .bits = static_cast<std::uint8_t>(itemsize(tensor.dtype()) * 8),
      .lanes = 1,
      .shape = tensor.shape().data(),
      .strides = tensor.strides().data(),
      .byte_offset = 0,
  };
  if constexpr (kIsVersioned<Managed>) {
    managed.version = kVersion;
    if (tensor.is_read_only()) managed.flags |= dl::kReadOnly;
    if (what.is_copy) managed.flags |= dl::kIsCopy;
  }
  PyObject* capsule = PyCapsule_New(&managed, kFresh<Managed>, [](PyObject* dying) {
    if (!PyCapsule_IsValid(dying, kFresh<Managed>)) return;
    Lent<Managed>::destroy(static_cast<Managed*>(PyCapsule_GetPointer(dying, kFresh<Managed>)));
  });
  if (!capsule) delete exported;
  return Object(capsule);
}

}  // namespace

Device device_from_dlpack(std::int32_t type, std::int32_t index) {
  if (type == dl::kCpu || type == dl::kPinnedCpu) return {};
  // The CPU could reach managed memory too, but only as a GPU's is its use ordered by streams.
  const bool is_cuda = type == dl::kCuda || type == dl::kCudaManaged;
  OPSMITH_CHECK(is_cuda || type == dl::kExtension, "the array is on a device of DLPack's type ",
                type, ", for which there is no back end");
  OPSMITH_CHECK(index >= 0 && index <= INT8_MAX, "the array's device has the index ", index);
  return extension->device_of_import(
      {is_cuda ? DeviceType::CUDA : DeviceType::PrivateUse1, static_cast<std::int8_t>(index)});
}

std::int32_t dlpack_device_type(const Tensor& tensor) {
  if (!detail::place_of(tensor).has_data())
    OPSMITH_RAISE(Buffer, "a meta or fake tensor has no data to export");
  const DeviceType type = tensor.device().type;
  return type == DeviceType::CPU ? dl::kCpu : type == DeviceType::CUDA ? dl::kCuda : dl::kExtension;
}

Tensor consume_capsule(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, kFresh<dl::Versioned>)) return consume<dl::Versioned>(capsule);
  OPSMITH_CHECK(PyCapsule_IsValid(capsule, kFresh<dl::Legacy>), "__dlpack__ gave a ",
                type_name(Py_TYPE(capsule)), ", and not an unused DLPack capsule");
  return consume<dl::Legacy>(capsule);
}

Tensor import_dlpack(PyObject* object) {
  const Object method = attribute(object, "__dlpack__");
  const Object keywords(
      Py_BuildValue("{s(II)}", "max_version", kVersion.major_number, kVersion.minor_number));
  const auto ask = [&] { return extension->request_capsule(object, method.get(), keywords.get()); };
  PyObject* capsule = ask();
  // The specification's way to tell a producer from before version 1.
  if (!capsule && PyErr_ExceptionMatches(PyExc_TypeError)) {
    PyErr_Clear();
    check(PyDict_DelItemString(keywords.get(), "max_version"));
    capsule = ask();
  }
  return consume_capsule(Object(capsule).get());
}

Object export_dlpack(const AsDLPack& what) {
  if (what.versioned) return make_capsule<dl::Versioned>(what);
  if (what.tensor.is_read_only()) {
    OPSMITH_RAISE(Buffer, "the tensor is read-only, which DLPack can say only from version 1.0");
  }
  return make_capsule<dl::Legacy>(what);
}

const dl::ExchangeApi* find_exchange_api(PyTypeObject* type) {
  PyObject* found =
      PyObject_GetAttrString(reinterpret_cast<PyObject*>(type), "__dlpack_c_exchange_api__");
  // The specification has the table live for as long as the process.
  void* table = found ? PyCapsule_GetPointer(Object(found).get(), "dlpack_exchange_api") : nullptr;
  PyErr_Clear();
  auto* api = static_cast<const dl::ExchangeApi*>(table);
  while (api && api->version.major_number != kVersion.major_number) api = api->older;
  return api && api->describe ? api : nullptr;
}

Tensor borrow_described(const dl::Tensor& description, PyObject* owner,
                        detail::Storage* (*keep)(PyObject* owner)) {
  const Device device = device_from_dlpack(description.device_type, description.device_index);
  const DType dtype = checked_dtype(description);
  return view_described(keep(owner), description, dtype, device);
}

}  // namespace opsmith::bind
