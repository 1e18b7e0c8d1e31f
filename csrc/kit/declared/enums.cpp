// A declared enum. An argument is a member or its word.
#include "../types/choices.h"
#include "definitions.h"

namespace opsmith::bind {
namespace {

PyObject* members_of(const Type& type) {
  return found_for(*type.definition,
                   [](Object enum_class) { return Object(PySequence_Tuple(enum_class.get())); });
}

}  // namespace

Match convert_enum(Parse& parse, const Type& type, PyObject* object, Value& value) {
  PyObject* members = members_of(type);
  for (std::int64_t i = 0; i < tuple_size(members); ++i) {
    if (tuple_item(members, i) == object) return value = i, Match::Yes;
  }
  return convert_choice(parse, type, object, value);
}

PyObject* enum_to_python(Call&, const Type& type, const Value& value) {
  PyObject* members = members_of(type);
  if (value.integer < 0 || value.integer >= tuple_size(members))
    OPSMITH_RAISE(Runtime, "the kernel gave ", value.integer, ", which is no ",
                  type.definition->name);
  return Py_NewRef(tuple_item(members, value.integer));
}

}  // namespace opsmith::bind
