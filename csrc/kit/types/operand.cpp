// `TensorOrScalar`
#include "scalar.h"
#include "tensor.h"

namespace opsmith::bind {
namespace {

Match convert_operand(Parse& parse, const Type& type, PyObject* object, Value& value) {
  if (convert_tensor(parse, type, object, value) == Match::Yes) return Match::Yes;
  value.tag = Value::Tag::Number;
  return convert_number(parse, object, value.scalar);
}

// It serves only a call whose arrays have not been acquired, where a number is still one.
PyObject* operand_to_python(Call& call, const Type& type, const Value& value) {
  return value.tag == Value::Tag::Number ? number_object(value.scalar).release()
                                         : tensor_to_python(call, type, value);
}

}  // namespace

extern constexpr Type operand_type{.convert = convert_operand,
                                   .to_python = operand_to_python,
                                   .shortcut = Shortcut::Tensor,
                                   .takes_numbers = true};

}  // namespace opsmith::bind
