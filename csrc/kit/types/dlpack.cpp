#include "dlpack.h"
#include "../bind/arrays.h"
#include "../bind/call.h"
#include "../bind/dlpack.h"
#include "../bind/extension.h"
#include "../core/layout.h"

namespace opsmith::bind {
namespace {

Match convert_dlpack(Parse&, const Type&, PyObject* object, Value& value) {
  if (!looks_like_array(object)) return Match::No;
  value.tag = Value::Tag::Foreign;
  value.array = {object, nullptr};
  return Match::Yes;
}

PyObject* dlpack_to_python(Call&, const Type&, const Value& value) {
  return export_dlpack(value.object<AsDLPack>()).release();
}

}  // namespace

Tensor borrow_any(PyObject* object) {
  const ArrayKind* kind = any_kind_of(object);
  Tensor tensor = kind ? kind->borrow(object, Use()) : import_dlpack(object);
  extension->check_reachable(detail::as_dense(tensor));
  // Only `__dlpack__` brings the two libraries' streams into order.
  const bool needs_stream = kind && !kind->is_own && !detail::place_of(tensor).is_cpu();
  return needs_stream ? import_dlpack(Object(PyObject_CallMethod(object, "detach", nullptr)).get())
                      : tensor;
}

extern constexpr Type dlpack_type{
    .convert = convert_dlpack, .to_python = dlpack_to_python, .borrow = borrow_any};

}  // namespace opsmith::bind
