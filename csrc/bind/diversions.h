// The ways in which a call can leave its usual path, for the sake of a gradient or a tracer.
#pragma once

#include "python.h"
#include "tables.h"

namespace opsmith::bind {

// A library whose own tensors have gradients sets this. It is given each call on those to an
// operator that has one of `watched_flags`, and gives the result.
inline PyObject* (*recorder)(Call& call) = nullptr;
inline unsigned watched_flags = kMakesLeaves;

// Thrown for a borrowed array that requires grad, if the operator has derivatives.
struct NeedsGradient {};

// Thrown by a rehearsal that has allocated its results, in place of running a kernel on elements.
// The call then gives a list with those results, and None for any other.
struct Rehearsed {};

// The arguments of a METH_FASTCALL function.
struct Arguments {
  PyObject* const* values;
  std::ptrdiff_t positional;
  PyObject* keywords;
};

// Has the package's `_calls` module run the overload under the autograd of the arrays' package.
PyObject* call_with_gradient(const Function& function, const Signature& signature,
                             Arguments arguments);

// Set by the package's `torch` module. It tells whether any dispatch mode is active.
inline PyObject* count_torch_modes = nullptr;

// Has that module make the call through torch's dispatcher, if a mode is to see it. Else empty.
Object call_traced(const Function& function, Arguments arguments);

// Adds what those two modules need to the native one.
void define_diversions(PyObject* module);

}  // namespace opsmith::bind
