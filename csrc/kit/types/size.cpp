// `Size`. An argument is a list of ints, and a result points to `Ints`.
#include "../bind/package.h"
#include "int.h"
#include "sequences.h"

namespace opsmith::bind {
namespace {

PackageClass size_class("Size");

Match convert_size(Parse& parse, const Type&, PyObject* object, Value& value) {
  return size_class.has_instance(object) ? convert_items(parse, int_type, object, value)
                                         : Match::No;
}

PyObject* size_to_python(Call&, const Type&, const Value& value) {
  return int_tuple(value.object<Ints>(), size_class.get()).release();
}

}  // namespace

extern constexpr Type size_type{
    .convert = convert_size, .to_python = size_to_python, .element = &int_type};

}  // namespace opsmith::bind
