// `ndarray`
#include "../bind/call.h"
#include "../bind/lending.h"
#include "../kinds/numpy.h"

namespace opsmith::bind {
namespace {

Match convert_ndarray(Parse&, const Type&, PyObject* object, Value& value) {
  if (!ndarray_class.has_instance(object)) return Match::No;
  value.tag = Value::Tag::Foreign;
  value.array = {object, nullptr};
  return Match::Yes;
}

PyObject* ndarray_to_python(Call&, const Type&, const Value& value) {
  return to_numpy(value.object<AsNumPy>().tensor).release();
}

}  // namespace

extern constexpr Type ndarray_type{.convert = convert_ndarray,
                                   .to_python = ndarray_to_python,
                                   .borrow = [](PyObject* object) { return read_ndarray(object); }};

}  // namespace opsmith::bind
