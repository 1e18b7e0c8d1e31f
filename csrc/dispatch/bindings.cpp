// What the generated bindings ask of the runtime's back ends.
#include "backends.h"
#include "bind/arrays.h"
#include "bind/devices.h"
#include "memory.h"
#include "modes.h"
#include "ops/generator.h"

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

class RuntimeDevices final : public bind::Devices {
  bool is_runtime() const override { return true; }
  bool is_faking() const override { return dispatch::is_faking(); }
  detail::Place resolve(detail::Place place) const override { return dispatch::resolve(place); }

  void guard(bind::Call& call, Device device) const override {
    call.arena.make<DeviceGuard>(device);
  }

  void run(bind::Call& call, const bind::Operator& op, const std::int8_t* dtypes,
           Device device) const override {
    const auto values = device::box_call(call, op, default_generator_state, note_use);
    dispatch::run(device, op.name, values,
                  {op.groups.empty() ? nullptr : dtypes, op.groups.size()});
  }

  std::int64_t stream_to_import_on(Device device) const override {
    void* handle = current_stream(device).handle();
    return handle ? reinterpret_cast<std::intptr_t>(handle) : kDefaultStream;
  }

  void lend_to_stream(const Tensor& tensor, std::optional<std::int64_t> given) const override {
    const std::int64_t number = given.value_or(kDefaultStream);
    // The importer then orders its own work, which is most likely on the current stream.
    if (number == kNoStream) return note_use(tensor);
    OPSMITH_CHECK(number > 0,
                  "'stream' must be None, -1, 1 for the default stream, or a stream's handle, not ",
                  number);
    const Device device = tensor.device();
    const Stream stream(device,
                        number == kDefaultStream ? nullptr : reinterpret_cast<void*>(number));
    // A back end other than CUDA has no streams but those made here.
    const bool is_known = is_own_stream(stream);
    OPSMITH_CHECK(is_known || device.type == DeviceType::CUDA, "'stream' is no stream of ", device);
    wait_for_stream(stream, current_stream(device));
    is_known ? note_use(tensor, stream) : note_foreign_use(tensor);
  }

  PyObject* ask_producer(PyObject* producer, Device device, PyObject* method,
                         PyObject* keywords) const override {
    const DeviceGuard guard(device);
    std::optional<TorchDeviceGuard> torch_guard;
    if (device.type == DeviceType::CUDA && bind::torch_kind.holds(producer))
      torch_guard.emplace(device);
    return Devices::ask_producer(producer, device, method, keywords);
  }
};

constexpr RuntimeDevices runtime_devices;
[[maybe_unused]] const auto installed = bind::devices = &runtime_devices;

}  // namespace
}  // namespace opsmith::dispatch
