#include "scalar.h"
#include "numbers.h"

namespace opsmith::bind {
namespace {

Match convert_scalar(Parse& parse, const Type&, PyObject* object, Value& value) {
  value.tag = Value::Tag::Plain;
  return convert_number(parse, object, value.scalar);
}

PyObject* scalar_to_python(Call&, const Type&, const Value& value) {
  return number_object(value.scalar).release();
}

}  // namespace

Match convert_number(Parse& parse, PyObject* object, Scalar& number) {
  switch (classify(object)) {
    case Number::Bool:
    case Number::NumPyBool:
      number = check(PyObject_IsTrue(object)) != 0;
      return Match::Yes;
    case Number::Integer: {
      if (std::int64_t integer; read_integer(parse, object, integer) == Match::Yes) {
        number = integer;
        return Match::Yes;
      }
      number = PyLong_AsUnsignedLongLong(Object(PyNumber_Index(object)).get());
      return PyErr_Occurred() ? too_large(parse, parse.complaint) : Match::Yes;
    }
    case Number::Real: {
      double real;
      const Match match = read_real(parse, object, real);
      number = real;
      return match;
    }
    case Number::Complex: {
      const Object exact = PyComplex_Check(object)
                               ? Object::borrow(object)
                               : invoke(reinterpret_cast<PyObject*>(&PyComplex_Type), {object});
      number = detail::ComplexPair<double>{PyComplex_RealAsDouble(exact.get()),
                                           PyComplex_ImagAsDouble(exact.get())};
      return Match::Yes;
    }
    default:
      return Match::No;
  }
}

Object number_object(const Scalar& value) {
  switch (value.dtype()) {
    case DType::Bool:
      return Object(PyBool_FromLong(value.to<bool>()));
    case DType::Int64:
      return Object(PyLong_FromLongLong(value.to<std::int64_t>()));
    case DType::UInt64:
      return Object(PyLong_FromUnsignedLongLong(value.to<std::uint64_t>()));
    case DType::Float64:
      return Object(PyFloat_FromDouble(value.to<double>()));
    default:
      const auto parts = value.to<detail::ComplexPair<double>>();
      return Object(PyComplex_FromDoubles(parts.re, parts.im));
  }
}

extern constexpr Type scalar_type{
    .convert = convert_scalar, .to_python = scalar_to_python, .shortcut = Shortcut::Scalar};

}  // namespace opsmith::bind
