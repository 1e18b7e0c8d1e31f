// `None`
#include "../bind/call.h"

namespace opsmith::bind {
namespace {

Match convert_none(Parse&, const Type&, PyObject* object, Value& value) {
  value.tag = Value::Tag::None;
  return object == Py_None ? Match::Yes : Match::No;
}

}  // namespace

extern constexpr Type none_type{.convert = convert_none, .shortcut = Shortcut::None};

}  // namespace opsmith::bind
