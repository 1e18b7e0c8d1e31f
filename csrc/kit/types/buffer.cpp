// The converter of `Buffer`: any object's memory, as bytes.
#include "../bind/call.h"
#include "../bind/object_storage.h"

namespace opsmith::bind {
namespace {

// Writing to their bytes would corrupt the interpreter. Names of fields stand between colons.
bool holds_objects(const char* format) {
  for (bool is_name = false; format && *format; ++format) {
    if (*format == ':') is_name = !is_name;
    if (*format == 'O' && !is_name) return true;
  }
  return false;
}

Match convert_buffer(Parse& parse, const Type&, PyObject* object, Value& value) {
  if (!PyObject_CheckBuffer(object)) return Match::No;
  const Object view(PyMemoryView_FromObject(object));
  // What it points to is the view's, and lasts as long as that.
  Py_buffer buffer;
  check(PyObject_GetBuffer(view.get(), &buffer, PyBUF_FULL_RO));
  const Py_buffer described = buffer;
  PyBuffer_Release(&buffer);
  if (!PyBuffer_IsContiguous(&described, 'C') || holds_objects(described.format)) {
    parse.complaint = "must be contiguous, and hold no Python objects";
    return Match::BadValue;
  }
  auto* storage = new ObjectStorage(view.get());
  storage->read_only = described.readonly;
  const Tensor* bytes =
      parse.arena.keep(adopt(storage, described.buf, Shape{described.len}, nullptr, DType::UInt8));
  value = Value::pointing_to(parse.arena.keep(Bytes{bytes}));
  return Match::Yes;
}

}  // namespace

extern constexpr Type buffer_type{.convert = convert_buffer};

}  // namespace opsmith::bind
