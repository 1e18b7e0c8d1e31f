// `float`
#include "numbers.h"

namespace opsmith::bind {
namespace {

Match convert_float(Parse& parse, const Type&, PyObject* object, Value& value) {
  const Number number = classify(object);
  if (number == Number::NumPyBool || number > Number::Real) return Match::No;
  value.tag = Value::Tag::Plain;
  return read_real(parse, object, value.real);
}

PyObject* float_to_python(Call&, const Type&, const Value& value) {
  return Object(PyFloat_FromDouble(value.real)).release();
}

}  // namespace

extern constexpr Type float_type{
    .convert = convert_float, .to_python = float_to_python, .shortcut = Shortcut::Float};

}  // namespace opsmith::bind
