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
  value = Value::pointing_to(state.view<std::uint64_t>().data());
  return Match::Yes;
}

}  // namespace

extern constexpr Type generator_type{.convert = convert_generator};

}  // namespace opsmith::bind
