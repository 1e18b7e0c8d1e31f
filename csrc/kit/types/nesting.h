// The walk over nested sequences that the types `Nested`, `Data` and `Index` share.
#pragma once

#include "numbers.h"
#include "scalar.h"
#include "sequences.h"

namespace opsmith::bind {

// The first item at each depth gives the shape that the rest must have. `Reader` derives from this,
// and its `visit(object, depth)` tells the sequences from the elements.
template <class Reader>
class Nesting {
 protected:
  explicit Nesting(Parse& parse) : parse_(parse) {}

  Match sequence(PyObject* object, std::size_t depth) {
    // To a checker a str is a sequence of sequences, so it is not a TypeError.
    if (PyUnicode_Check(object)) return refuse("holds a str, where numbers must be");
    if (depth == kMaxDims) return refuse("is nested more than 64 deep, or contains itself");
    if (PyObject_Length(object) < 0) throw PythonError();
    // A copy, so that code which runs meanwhile cannot change it.
    const Object items(PySequence_Tuple(object));
    const Py_ssize_t length = tuple_size(items.get());
    if (!is_shape_known_) {
      shape_.append(length);
      if (length == 0) fix_shape();
    }
    if (depth >= shape_.size() || length != shape_[depth]) return ragged();
    if (length == 0 && depth + 1 != shape_.size()) return ragged();
    for (Py_ssize_t i = 0; i < length; ++i) {
      const Match match = static_cast<Reader*>(this)->visit(tuple_item(items.get(), i), depth + 1);
      if (match != Match::Yes) return match;
    }
    check(PyErr_CheckSignals());
    return Match::Yes;
  }

  // For an integer beyond 64 bits, which may still be a float.
  Match read_as_float(PyObject* object, Scalar& number) {
    double real;
    const Match match = read_real(parse_, object, real);
    if (match == Match::Yes) number = real;
    return match;
  }

  // Gives the number of elements.
  std::int64_t fix_shape() {
    is_shape_known_ = true;
    return detail::checked_numel(shape_, DType::Bool);
  }

  Match decline(PyObject* object) {
    if (!parse_.culprit) parse_.culprit = parse_.arena.keep(Object::borrow(object))->get();
    return Match::No;
  }

  Match refuse(const char* complaint) {
    parse_.complaint = complaint;
    return Match::BadValue;
  }

  Match ragged() { return refuse("is ragged: items at the same depth differ in length"); }

  Parse& parse_;
  Shape shape_;
  bool is_shape_known_ = false;
};

}  // namespace opsmith::bind
