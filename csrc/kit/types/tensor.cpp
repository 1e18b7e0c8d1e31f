#include "tensor.h"
#include "../bind/arrays.h"
#include "../bind/tensor_object.h"

namespace opsmith::bind {

Match convert_tensor(Parse& parse, const Type&, PyObject* object, Value& value) {
  const ArrayKind* kind = kind_of(object);
  if (!kind || (parse.function.is_of_tensor && !kind->is_own)) return Match::No;
  if (parse.kind && parse.kind != kind) {
    parse.complaint = parse.kind->name;
    return Match::No;
  }
  parse.kind = kind;
  value = Value(kind->is_own ? &tensor_of(object) : nullptr, object);
  return Match::Yes;
}

PyObject* tensor_to_python(Call& call, const Type&, const Value& value) {
  if (value.array.owner) return Py_NewRef(object_of(value));
  // It is a new result, which nothing needs once it is given.
  Tensor& tensor = const_cast<Tensor&>(*value.array.tensor);
  if (call.function.role == Role::Constructor) {
    replace_tensor(call.self, tensor);
    return Py_NewRef(Py_None);
  }
  // The in-place form of a view makes the object that view.
  if (call.signature->flags & kInPlace) {
    tensor_of(object_of(call.slots[0])) = tensor;
    return Py_NewRef(object_of(call.slots[0]));
  }
  const HeldArray* base = call.kind->is_own ? nullptr : call.held;
  while (base &&
         (!base->object || detail::impl(*base->tensor).storage != detail::impl(tensor).storage)) {
    base = base->next;
  }
  return call.kind
      ->wrap(std::move(tensor), base ? base->object : nullptr, base ? base->tensor : nullptr)
      .release();
}

extern constexpr Type tensor_type{
    .convert = convert_tensor, .to_python = tensor_to_python, .shortcut = Shortcut::Tensor};

}  // namespace opsmith::bind
