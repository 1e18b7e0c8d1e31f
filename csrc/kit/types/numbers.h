// What the converters of numbers share. Each takes exactly the classes that its annotation names.
#pragma once

#include "../bind/call.h"

namespace opsmith::bind {

// In the order in which each converter widens the one before.
enum class Number { Bool, NumPyBool, Integer, Real, Complex, Other };

Number classify_numpy(PyObject* object);

inline Number classify(PyObject* object) {
  if (PyFloat_CheckExact(object)) return Number::Real;
  if (PyLong_Check(object)) return PyBool_Check(object) ? Number::Bool : Number::Integer;
  // Overloads often try these here.
  if (object == Py_None || PyTuple_CheckExact(object) || PyList_CheckExact(object))
    return Number::Other;
  if (PyComplex_Check(object)) return Number::Complex;
  if (!has_float_method(Py_TYPE(object))) return Number::Other;
  return PyFloat_Check(object) ? Number::Real : classify_numpy(object);
}

// Turns an OverflowError, if one is set, into a match.
Match too_large(Parse& parse, const char* complaint);

Match read_integer(Parse& parse, PyObject* object, std::int64_t& integer);
Match read_real(Parse& parse, PyObject* object, double& real);

}  // namespace opsmith::bind
