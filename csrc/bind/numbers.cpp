// Converters for numbers. Each takes exactly the classes that its annotation names.
#include "call.h"
#include "convert.h"
#include "imports.h"

namespace opsmith::bind {
namespace {

// In the order in which each converter widens the one before.
enum class Number { Bool, NumPyBool, Integer, Real, Complex, Other };

struct {
  Imported type;
  Number number;
} numpy_numbers[] = {
    {{"numpy", "integer"}, Number::Integer},
    {{"numpy", "floating"}, Number::Real},
    {{"numpy", "bool_"}, Number::NumPyBool},
    {{"numpy", "complexfloating"}, Number::Complex},
};

Number classify_numpy(PyObject* object) {
  // A timedelta64 is an integer to isinstance, but not to NumPy's stubs.
  if (!numpy_scalar_class.has_instance(object) || numpy_timedelta_class.has_instance(object))
    return Number::Other;
  for (auto& entry : numpy_numbers) {
    if (entry.type.has_instance(object)) return entry.number;
  }
  return Number::Other;
}

inline Number classify(PyObject* object) {
  if (PyFloat_CheckExact(object)) return Number::Real;
  if (PyLong_Check(object)) return PyBool_Check(object) ? Number::Bool : Number::Integer;
  // None, strings, containers and tensors, which overloads often try here, have no __float__.
  const PyNumberMethods* methods = Py_TYPE(object)->tp_as_number;
  if (!methods || object == Py_None) return Number::Other;
  if (PyFloat_Check(object)) return Number::Real;
  if (PyComplex_Check(object)) return Number::Complex;
  return methods->nb_float ? classify_numpy(object) : Number::Other;
}

Match too_large(Call& call, const char* complaint) {
  if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_OverflowError)) throw PythonError();
  PyErr_Clear();
  call.complaint = complaint;
  return Match::BadValue;
}

Match read_integer(Call& call, PyObject* object, std::int64_t& integer) {
  int overflow;
  integer = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (integer == -1 && (overflow || PyErr_Occurred())) {
    return too_large(call, "does not fit in 64 bits");
  }
  return Match::Yes;
}

Match read_real(Call& call, PyObject* object, double& real) {
  real = PyFloat_Check(object)  ? PyFloat_AS_DOUBLE(object)
         : PyLong_Check(object) ? PyLong_AsDouble(object)
                                : PyFloat_AsDouble(object);
  return real == -1 && PyErr_Occurred() ? too_large(call, "is too large for a float") : Match::Yes;
}

Match convert_bool(Call&, const Type&, PyObject* object, Value& value) {
  if (!PyBool_Check(object) && classify(object) != Number::NumPyBool) return Match::No;
  value = std::int64_t{object == Py_True || (object != Py_False && check(PyObject_IsTrue(object)))};
  return Match::Yes;
}

Match convert_int(Call& call, const Type&, PyObject* object, Value& value) {
  if (!PyLong_Check(object) && classify(object) != Number::Integer) return Match::No;
  value.tag = Value::Tag::Plain;
  return read_integer(call, object, value.integer);
}

Match convert_float(Call& call, const Type&, PyObject* object, Value& value) {
  const Number number = classify(object);
  if (number == Number::NumPyBool || number > Number::Real) return Match::No;
  value.tag = Value::Tag::Plain;
  return read_real(call, object, value.real);
}

Match convert_scalar(Call& call, const Type&, PyObject* object, Value& value) {
  value.tag = Value::Tag::Plain;
  return convert_number(call, object, value.scalar);
}

}  // namespace

Match convert_number(Call& call, PyObject* object, Scalar& number) {
  switch (classify(object)) {
    case Number::Bool:
    case Number::NumPyBool:
      number = check(PyObject_IsTrue(object)) != 0;
      return Match::Yes;
    case Number::Integer: {
      if (std::int64_t integer; read_integer(call, object, integer) == Match::Yes) {
        number = integer;
        return Match::Yes;
      }
      number = PyLong_AsUnsignedLongLong(Object(PyNumber_Index(object)).get());
      return PyErr_Occurred() ? too_large(call, call.complaint) : Match::Yes;
    }
    case Number::Real: {
      double real;
      const Match match = read_real(call, object, real);
      number = real;
      return match;
    }
    case Number::Complex: {
      const Py_complex parts = PyComplex_AsCComplex(object);
      if (parts.real == -1 && PyErr_Occurred()) throw PythonError();
      number = detail::ComplexPair<double>{parts.real, parts.imag};
      return Match::Yes;
    }
    default:
      return Match::No;
  }
}

Match convert_bool_choice(Call&, const Type& type, PyObject* object, Value& value) {
  if (!PyBool_Check(object)) return Match::No;
  value = std::int64_t{object == Py_True};
  return type.size >> value.integer & 1 ? Match::Yes : Match::BadChoice;
}

const Type bool_type{convert_bool};
const Type int_type{convert_int};
const Type float_type{convert_float};
const Type scalar_type{convert_scalar};

}  // namespace opsmith::bind
