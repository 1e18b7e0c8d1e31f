// `Generator`
#include "../bind/buffer.h"
#include "../bind/call.h"
#include "../bind/package.h"

namespace opsmith::bind {
namespace {

PackageClass generator_class("Generator");

Match convert_generator(Parse& parse, const Type&, PyObject* object, Value& value) {
  if (!generator_class.has_instance(object)) return Match::No;
  const Tensor& state = *parse.arena.keep(borrow_buffer(attribute(object, "_state").get()));
  OPSMITH_CHECK(state.numel() == 2 && state.is_contiguous(), "the generator's state is damaged");
  // `Value::state` reads the first of the two pointers.
  value = Value::Declared{state.view<std::uint64_t>().data(), object};
  return Match::Yes;
}

PyObject* generator_to_python(Call&, const Type&, const Value& value) {
  return Py_NewRef(static_cast<PyObject*>(const_cast<void*>(value.declared.data)));
}

}  // namespace

extern constexpr Type generator_type{.convert = convert_generator,
                                     .to_python = generator_to_python};

}  // namespace opsmith::bind
