// `bool`
#include "numbers.h"

namespace opsmith::bind {
namespace {

Match convert_bool(Parse&, const Type&, PyObject* object, Value& value) {
  if (!PyBool_Check(object) && classify(object) != Number::NumPyBool) return Match::No;
  value = std::int64_t{object == Py_True || (object != Py_False && check(PyObject_IsTrue(object)))};
  return Match::Yes;
}

PyObject* bool_to_python(Call&, const Type&, const Value& value) {
  return PyBool_FromLong(value.integer);
}

}  // namespace

extern constexpr Type bool_type{
    .convert = convert_bool, .to_python = bool_to_python, .shortcut = Shortcut::Bool};

}  // namespace opsmith::bind
