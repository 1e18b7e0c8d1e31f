#include "device.h"
#include "../bind/package.h"
#include "str.h"

namespace opsmith::bind {
namespace {

PackageClass device_class("device");

Match convert_device(Parse& parse, const Type&, PyObject* object, Value& value) {
  static Kept<> kept;
  if (!PyUnicode_Check(object) && !device_class.has_instance(object)) return Match::No;
  PyObject* to_native = package_function(kept, "_types", "_device_to_native");
  PyObject* parts = vectorcall(to_native, &object, 1, nullptr);
  if (!parts) return bad_value(parse, "is no device: write 'cpu', 'cuda', 'cuda:0' or 'meta'");
  int type, index;
  if (!PyArg_ParseTuple(Object(parts).get(), "ii", &type, &index)) throw PythonError();
  OPSMITH_CHECK(type >= 0 && type < detail::kDeviceTypeCount, "unknown type of device");
  value = Device{static_cast<DeviceType>(type), static_cast<std::int8_t>(index)};
  return Match::Yes;
}

PyObject* device_to_python(Call&, const Type&, const Value& value) {
  return device_object(value.device).release();
}

}  // namespace

Object device_object(Device device) {
  static Kept<> kept;
  PyObject* from_native = package_function(kept, "_types", "_device_from_native");
  return Object(PyObject_CallFunction(from_native, "ii", int(device.type), int(device.index)));
}

extern constexpr Type device_type{.convert = convert_device, .to_python = device_to_python};

}  // namespace opsmith::bind
