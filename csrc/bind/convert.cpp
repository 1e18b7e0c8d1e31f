// Converters for arrays, strings and the library's small classes.
#include "convert.h"

#include "arrays.h"
#include "buffer.h"
#include "call.h"
#include "module.h"
#include "parser.h"
#include "python.h"
#include "tensor_type.h"

namespace opsmith::bind {
namespace {

Match hold(Value::Tag tag, PyObject* object, Value& value) {
  value.tag = tag;
  value.array = {object, nullptr};
  return Match::Yes;
}

Match convert_tensor(Call& call, const Type&, PyObject* object, Value& value) {
  const ArrayKind* kind = kind_of(object);
  if (!kind || (call.role != Role::Function && kind != &own_kind)) return Match::No;
  if (call.kind && call.kind != kind) {
    call.complaint = call.kind->name;
    return Match::No;
  }
  call.kind = kind;
  if (kind != &own_kind) return hold(Value::Tag::Array, object, value);
  hold_own(object, value);
  return Match::Yes;
}

Match convert_operand(Call& call, const Type& type, PyObject* object, Value& value) {
  if (convert_tensor(call, type, object, value) == Match::Yes) return Match::Yes;
  value.tag = Value::Tag::Number;
  return convert_number(call, object, value.scalar);
}

Match convert_ndarray(Call&, const Type&, PyObject* object, Value& value) {
  return numpy_kind.holds(object) ? hold(Value::Tag::NumPy, object, value) : Match::No;
}

Match convert_dlpack(Call&, const Type&, PyObject* object, Value& value) {
  // Like a checker, this asks the class, so that a class itself does not pass for an instance.
  const bool exports =
      PyObject_HasAttrString(reinterpret_cast<PyObject*>(Py_TYPE(object)), "__dlpack__");
  return exports ? hold(Value::Tag::DLPack, object, value) : Match::No;
}

Match convert_none(Call&, const Type&, PyObject* object, Value& value) {
  value.tag = Value::Tag::None;
  return object == Py_None ? Match::Yes : Match::No;
}

Match convert_object(Call&, const Type&, PyObject* object, Value& value) {
  return hold(Value::Tag::Plain, object, value);
}

Match convert_hook(Call&, const Type&, PyObject* object, Value& value) {
  return PyCallable_Check(object) ? hold(Value::Tag::Plain, object, value) : Match::No;
}

// Turns the ValueError that is set into a match.
Match bad_value(Call& call, const char* complaint) {
  if (!PyErr_ExceptionMatches(PyExc_ValueError)) throw PythonError();
  PyErr_Clear();
  call.complaint = complaint;
  return Match::BadValue;
}

Match convert_str(Call& call, const Type&, PyObject* object, Value& value) {
  if (!PyUnicode_Check(object)) return Match::No;
  Py_ssize_t size;
  const char* text = PyUnicode_AsUTF8AndSize(object, &size);
  if (!text) return bad_value(call, "cannot be encoded as UTF-8");
  value = std::string_view(text, size);
  return Match::Yes;
}

Match convert_device(Call& call, const Type&, PyObject* object, Value& value) {
  if (!PyUnicode_Check(object) && !PyObject_TypeCheck(object, classes().device)) return Match::No;
  PyObject* parts = PyObject_CallOneArg(classes().device_to_native, object);
  if (!parts) return bad_value(call, "is no device: write 'cpu', 'cuda', 'cuda:0' or 'meta'");
  int type, index;
  if (!PyArg_ParseTuple(Object(parts).get(), "ii", &type, &index)) throw PythonError();
  OPSMITH_CHECK(type >= 0 && type < detail::kDeviceTypeCount, "unknown type of device");
  value = Device{static_cast<DeviceType>(type), static_cast<std::int8_t>(index)};
  return Match::Yes;
}

template <PyObject* Classes::* Members>
Match convert_member(Call&, const Type&, PyObject* object, Value& value) {
  PyObject* members = classes().*Members;
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(members); ++i) {
    if (PyTuple_GET_ITEM(members, i) == object) {
      value = std::int64_t{i};
      return Match::Yes;
    }
  }
  return Match::No;
}

Match convert_generator(Call& call, const Type&, PyObject* object, Value& value) {
  if (!PyObject_TypeCheck(object, classes().generator)) return Match::No;
  const Tensor& state = *call.arena.keep(borrow_buffer(attribute(object, "_state").get()));
  OPSMITH_CHECK(state.numel() == 2 && state.is_contiguous(), "the generator's state is damaged");
  value.tag = Value::Tag::Plain;
  value.generator = state.view<std::uint64_t>().data();
  return Match::Yes;
}

}  // namespace

Match convert_choice(Call& call, const Type& type, PyObject* object, Value& value) {
  const Match match = convert_str(call, type, object, value);
  for (std::size_t i = 0; match == Match::Yes && i < type.size; ++i) {
    if (type.choices[i] == value.text) {
      value = static_cast<std::int64_t>(i);
      return Match::Yes;
    }
  }
  return match == Match::No ? match : Match::BadChoice;
}

const Type tensor_type{convert_tensor};
const Type operand_type{convert_operand};
const Type ndarray_type{convert_ndarray};
const Type dlpack_type{convert_dlpack};
const Type none_type{convert_none};
const Type object_type{.convert = convert_object, .gives_none_a_meaning = true};
const Type hook_type{convert_hook};
const Type str_type{convert_str};
const Type device_type{convert_device};
const Type dtype_type{convert_member<&Classes::dtypes>};
const Type layout_type{convert_member<&Classes::layouts>};
const Type memory_format_type{convert_member<&Classes::memory_formats>};
const Type generator_type{convert_generator};

}  // namespace opsmith::bind
