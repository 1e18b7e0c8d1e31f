#include "numbers.h"
#include "../bind/imports.h"

namespace opsmith::bind {
namespace {

struct {
  Imported type;
  Number number;
} numpy_numbers[] = {
    {{"numpy", "integer"}, Number::Integer},
    {{"numpy", "floating"}, Number::Real},
    {{"numpy", "bool_"}, Number::NumPyBool},
    {{"numpy", "complexfloating"}, Number::Complex},
};

}  // namespace

Number classify_numpy(PyObject* object) {
  // A timedelta64 is an integer to isinstance, but not to NumPy's stubs.
  if (!numpy_scalar_class.has_instance(object) || numpy_timedelta_class.has_instance(object))
    return Number::Other;
  for (auto& entry : numpy_numbers) {
    if (entry.type.has_instance(object)) return entry.number;
  }
  return Number::Other;
}

Match too_large(Parse& parse, const char* complaint) {
  if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_OverflowError)) throw PythonError();
  PyErr_Clear();
  parse.complaint = complaint;
  return Match::BadValue;
}

Match read_integer(Parse& parse, PyObject* object, std::int64_t& integer) {
  int overflow;
  integer = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (integer == -1 && (overflow || PyErr_Occurred())) {
    return too_large(parse, "does not fit in 64 bits");
  }
  return Match::Yes;
}

Match read_real(Parse& parse, PyObject* object, double& real) {
  real = PyFloat_Check(object)  ? float_value(object)
         : PyLong_Check(object) ? PyLong_AsDouble(object)
                                : PyFloat_AsDouble(object);
  return real == -1 && PyErr_Occurred() ? too_large(parse, "is too large for a float") : Match::Yes;
}

}  // namespace opsmith::bind
