// `Hook`: a function, for a kernel in Python.
#include "object.h"

namespace opsmith::bind {
namespace {

Match convert_hook(Parse& parse, const Type& type, PyObject* object, Value& value) {
  return PyCallable_Check(object) ? object_type.convert(parse, type, object, value) : Match::No;
}

PyObject* hook_to_python(Call& call, const Type& type, const Value& value) {
  return object_type.to_python(call, type, value);
}

}  // namespace

extern constexpr Type hook_type{.convert = convert_hook, .to_python = hook_to_python};

}  // namespace opsmith::bind
