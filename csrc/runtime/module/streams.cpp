// The native half of opsmith.backends. A device crosses as the pair of its type's code and index.
#include <opsmith/pybind11.h>
#include <pybind11/stl.h>

#include "dispatch/backends.h"
#include "dispatch/modes.h"

namespace opsmith {
namespace {

namespace py = pybind11;
using Pair = std::pair<int, int>;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

DeviceType type_of(int code) {
  OPSMITH_CHECK(code >= 0 && code < detail::kDeviceTypeCount, "unknown type of device");
  return static_cast<DeviceType>(code);
}

Device present(Pair device) {
  OPSMITH_CHECK(device.second >= -1 && device.second <= INT8_MAX,
                "a device's index must be from 0 to 127");
  return dispatch::resolve({{type_of(device.first), static_cast<std::int8_t>(device.second)}})
      .device;
}

Pair pair_of(Device device) { return {static_cast<int>(device.type), device.index}; }

// Raises in a child of fork, where a wait would never end.
const DeviceGuardImplInterface& impl_of(Device device) {
  return guard_impl(dispatch::resolve({device}).device.type);
}

void define_devices(py::module_& module) {
  module.def("_load_backend",
             [](const py::bytes& path) { dispatch::load_private_use(std::string(path).c_str()); });
  module.def("_name_backend", [](const std::string& name) {
    detail::device_type_names[static_cast<int>(DeviceType::PrivateUse1)] =
        (new std::string(name))->c_str();
  });
  module.def("_device_count", [](int type) { return dispatch::count_devices(type_of(type)); });
  module.def("_resolve_device", [](Pair device) { return pair_of(present(device)); });
  module.def("_set_device",
             [](Pair device) { impl_of(present(device)).set_device(present(device)); });
  module.def("_restore_device",
             [](Pair device) { impl_of(present(device)).restore_device(present(device)); });
  module.def("_empty_cache", [](int type) { dispatch::empty_cache(type_of(type)); }, WithoutGil());
  module.def("_synchronize", [](Pair pair) {
    const Device device = present(pair);
    const py::gil_scoped_release released;
    const DeviceGuard guard(device);
    guard_impl(device.type).synchronize_device();
  });
  module.def("_set_faking", dispatch::set_faking);
}

void define_streams(py::module_& module) {
  py::class_<Stream>(module, "_Stream", py::module_local())
      .def_static("next", [](Pair device) { return dispatch::next_stream(present(device)); })
      .def_static("current", [](Pair device) { return dispatch::current_stream(present(device)); })
      .def_static("default", [](Pair device) { return Stream(present(device)); })
      .def("device", [](Stream stream) { return pair_of(stream.device()); })
      .def("handle",
           [](Stream stream) { return reinterpret_cast<std::uintptr_t>(stream.handle()); })
      .def("make_current", [](Stream stream) { impl_of(stream.device()).set_stream(stream); })
      .def("query",
           [](Stream stream) {
             const DeviceGuard guard(stream.device());
             return impl_of(stream.device()).query_stream(stream);
           })
      .def(
          "synchronize",
          [](Stream stream) {
            const DeviceGuard guard(stream.device());
            impl_of(stream.device()).synchronize_stream(stream);
          },
          WithoutGil());
  py::class_<Event>(module, "_Event", py::module_local())
      .def(py::init<bool>())
      .def("record", &Event::record)
      .def("block", &Event::block)
      .def("query", &Event::query)
      .def("synchronize",
           [](const Event& event) {
             // A recording on another thread may be about to give the event its device.
             if (!event.device()) return;
             const py::gil_scoped_release released;
             event.synchronize();
           })
      .def("elapsed_milliseconds", &Event::elapsed_milliseconds);
}

}  // namespace
}  // namespace opsmith

OPSMITH_PYBIND11(module) {
  opsmith::define_devices(module);
  opsmith::define_streams(module);
}
