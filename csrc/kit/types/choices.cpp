// A `str` or a `bool` with `choices`.
#include "choices.h"

#include "str.h"

namespace opsmith::bind {

Match convert_choice(Parse& parse, const Type& type, PyObject* object, Value& value) {
  const Match match = str_type.convert(parse, type, object, value);
  for (std::size_t i = 0; match == Match::Yes && i < type.size; ++i) {
    if (type.choices[i] == value.text) {
      value = static_cast<std::int64_t>(i);
      return Match::Yes;
    }
  }
  return match == Match::No ? match : Match::BadChoice;
}

PyObject* choice_to_python(Call& call, const Type& type, const Value& value) {
  return str_type.to_python(call, str_type, type.choices[value.integer]);
}

Match convert_bool_choice(Parse&, const Type& type, PyObject* object, Value& value) {
  if (!PyBool_Check(object)) return Match::No;
  value = std::int64_t{object == Py_True};
  return type.size >> value.integer & 1 ? Match::Yes : Match::BadChoice;
}

PyObject* bool_choice_to_python(Call&, const Type&, const Value& value) {
  return PyBool_FromLong(value.integer);
}

}  // namespace opsmith::bind
