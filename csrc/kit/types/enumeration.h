// A class of `_types` whose members are in the order of a C++ enumeration.
#pragma once

#include "../bind/call.h"
#include "../bind/package.h"

namespace opsmith::bind {

template <PackageClass& Class>
struct Enumeration {
  static PyObject* members() {
    static Kept<> tuple;
    return tuple.get([] { return Object(PySequence_Tuple(Class.object())).release(); });
  }

  // A borrowed reference.
  static PyObject* member(std::int64_t value) {
    OPSMITH_CHECK(value >= 0 && value < tuple_size(members()), "the library has no such constant");
    return tuple_item(members(), value);
  }

  static Match convert(Parse&, const Type&, PyObject* object, Value& value) {
    PyObject* all = members();
    for (std::int64_t i = 0; i < tuple_size(all); ++i) {
      if (tuple_item(all, i) != object) continue;
      value = i;
      return Match::Yes;
    }
    return Match::No;
  }

  static PyObject* to_python(Call&, const Type&, const Value& value) {
    return Py_NewRef(member(value.integer));
  }

  static constexpr Type kType{.convert = convert, .to_python = to_python};
};

}  // namespace opsmith::bind
