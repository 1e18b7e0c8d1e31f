#include "object.h"

namespace opsmith::bind {
namespace {

Match convert_object(Parse&, const Type&, PyObject* object, Value& value) {
  value = Value::pointing_to(object);
  return Match::Yes;
}

PyObject* object_to_python(Call&, const Type&, const Value& value) {
  return Py_NewRef(const_cast<PyObject*>(&value.object<PyObject>()));
}

}  // namespace

constexpr Type object_type{
    .convert = convert_object, .to_python = object_to_python, .gives_none_a_meaning = true};

}  // namespace opsmith::bind
