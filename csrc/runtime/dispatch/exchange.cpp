#include "exchange.h"

#include "backends.h"
#include "kit/bind/dlpack.h"
#include "kit/kinds/torch/api.h"
#include "memory.h"

namespace opsmith::dispatch {
namespace {

// DLPack has 1 for the default stream, so that 0 cannot be taken for it by mistake.
constexpr std::int64_t kDefaultStream = 1, kNoStream = -1;

// torch exports only from its current device, of which it may keep a note apart from CUDA's.
class TorchDeviceGuard {
 public:
  explicit TorchDeviceGuard(Device device)
      : manager_(PyObject_CallFunction(bind::import_attribute("torch.cuda", "device").get(), "i",
                                       int(device.index))) {
    const bind::Object entered(PyObject_CallMethod(manager_.get(), "__enter__", nullptr));
  }
  TorchDeviceGuard(const TorchDeviceGuard&) = delete;
  TorchDeviceGuard& operator=(const TorchDeviceGuard&) = delete;

  ~TorchDeviceGuard() {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyObject* answer =
        PyObject_CallMethod(manager_.get(), "__exit__", "OOO", Py_None, Py_None, Py_None);
    answer ? Py_DecRef(answer) : PyErr_WriteUnraisable(manager_.get());
    PyErr_Restore(type, error, traceback);
  }

 private:
  const bind::Object manager_;
};

// The CPU, unless the object names a device.
Device device_of_producer(PyObject* object) {
  if (!PyObject_HasAttrString(object, "__dlpack_device__")) return {};
  const bind::Object pair(PyObject_CallMethod(object, "__dlpack_device__", nullptr));
  int type, index;
  if (!PyTuple_Check(pair.get()) || !PyArg_ParseTuple(pair.get(), "ii", &type, &index)) {
    PyErr_Clear();
    OPSMITH_RAISE(Value, "__dlpack_device__ gave no pair of ints");
  }
  return bind::device_from_dlpack(type, index);
}

}  // namespace

PyObject* request_capsule(PyObject* producer, PyObject* method, PyObject* keywords) {
  const Device device = device_of_producer(producer);
  if (device.type == DeviceType::CPU) return PyObject_VectorcallDict(method, nullptr, 0, keywords);
  // The producer is to make this stream wait for its own.
  void* handle = current_stream(device).handle();
  const bind::Object stream(
      PyLong_FromLongLong(handle ? reinterpret_cast<std::intptr_t>(handle) : kDefaultStream));
  bind::check(PyDict_SetItemString(keywords, "stream", stream.get()));
  const DeviceGuard guard(device);
  std::optional<TorchDeviceGuard> torch_guard;
  if (device.type == DeviceType::CUDA && bind::torch_tensor_class.has_instance(producer))
    torch_guard.emplace(device);
  return PyObject_VectorcallDict(method, nullptr, 0, keywords);
}

void lend_to_stream(const Tensor& tensor, std::optional<std::int64_t> given) {
  const std::int64_t number = given.value_or(kDefaultStream);
  // The importer then orders its own work, which is most likely on the current stream.
  if (number == kNoStream) return note_use(tensor);
  OPSMITH_CHECK(number > 0,
                "'stream' must be None, -1, 1 for the default stream, or a stream's handle, not ",
                number);
  const Device device = tensor.device();
  const Stream stream(device, number == kDefaultStream ? nullptr : reinterpret_cast<void*>(number));
  // A back end other than CUDA has no streams but those made here.
  const bool is_known = is_own_stream(stream);
  OPSMITH_CHECK(is_known || device.type == DeviceType::CUDA, "'stream' is no stream of ", device);
  wait_for_stream(stream, current_stream(device));
  is_known ? note_use(tensor, stream) : note_foreign_use(tensor);
}

}  // namespace opsmith::dispatch
