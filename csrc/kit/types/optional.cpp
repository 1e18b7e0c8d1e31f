// `T?`
#include "../bind/call.h"
#include "containers.h"

namespace opsmith::bind {

Match convert_optional(Parse& parse, const Type& type, PyObject* object, Value& value) {
  if (object != Py_None) return type.element->convert(parse, *type.element, object, value);
  value.tag = Value::Tag::None;
  return Match::Yes;
}

}  // namespace opsmith::bind
