// Explains why a call matched no overload.
#pragma once

#include "python.h"
#include "tables.h"

namespace opsmith::bind {

// Why one overload did not match.
struct Mismatch {
  // From the least to the most likely to be what the caller meant.
  enum class Reason : std::uint8_t { TooMany, Keyword, Missing, Type, Choice, Value };

  Reason reason;
  const Signature* signature;
  const Parameter* parameter;
  PyObject* argument;
  PyObject* culprit;      // The item of `argument` that did not match, if it is an item.
  const char* complaint;  // For Type, the kind of array that an earlier argument was.
  const Mismatch* earlier;
};

// Sets the Python exception. `latest` leads to every overload's mismatch.
void raise_mismatch(const Function& function, const Mismatch& latest, Py_ssize_t positional,
                    PyObject* keywords);

}  // namespace opsmith::bind
