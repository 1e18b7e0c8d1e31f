#include "describing.h"

#include "../bind/steps.h"
#include "../core/loops.h"

namespace opsmith::bind {
namespace {

void give_tensor(Call& call, Value& value, Tensor (*like)(PyObject*)) {
  if (value.tag == Value::Tag::List) {
    for (std::size_t i = 0; i < value.list.size; ++i)
      give_tensor(call, const_cast<Value&>(value.list.items[i]), like);
  } else if (value.tag == Value::Tag::Number) {
    value = call.arena.keep(detail::number(value.scalar));
  } else if (value.tag != Value::Tag::None) {
    OPSMITH_CHECK(value.tag == Value::Tag::Array, "only a tensor can be described");
    value.array.tensor = call.arena.keep(like(object_of(value)));
  }
}

// While one lives, a kernel may copy its arguments, but cannot read the copies either. Their
// memory counts as real again afterwards, since the kernel may have kept it.
class UnknownCopies {
 public:
  explicit UnknownCopies(Call& call) : call_(call), outer_(current_) {
    current_ = this;
    detail::copy_without_values = [](const Tensor& target) { current_->add(target); };
  }
  UnknownCopies(const UnknownCopies&) = delete;
  ~UnknownCopies() {
    for (const Copy* copy = last_; copy; copy = copy->previous)
      detail::impl(*copy->tensor).storage->place.is_fake = false;
    current_ = outer_;
    if (!outer_) detail::copy_without_values = nullptr;
  }

 private:
  struct Copy {
    const Tensor* tensor;
    const Copy* previous;
  };

  void add(const Tensor& target) {
    if (detail::place_of(target).is_fake) return;
    last_ = ::new (call_.arena.reserve<Copy>(1)) Copy{call_.arena.keep(Tensor(target)), last_};
    detail::impl(target).storage->place.is_fake = true;
  }

  static inline thread_local UnknownCopies* current_ = nullptr;
  Call& call_;
  UnknownCopies* outer_;
  const Copy* last_ = nullptr;
};

}  // namespace

void give_tensors(Call& call, Tensor (*like)(PyObject*)) {
  OPSMITH_CHECK(!call.binding->with_objects, "a call with objects needs the arrays' values");
  for (const Parameter& parameter : call.signature->parameters()) {
    try {
      if (parameter.flags & kHoldsArrays) give_tensor(call, call.slots[parameter.slot], like);
    } catch (const Error& error) {
      throw detail::ArgumentError(error, parameter.slot);
    }
  }
}

PyObject* run_without_values(Call& call) {
  {
    const UnknownCopies copies(call);
    const detail::ScratchScope scratch;
    call.op->run(call);
  }
  return results_of(call);
}

void describe_results(Call& call) {
  const detail::Operator& op = *call.op;
  for (int i = 0; i < op.results; ++i) call.slots[op.result_slot(i)] = std::int64_t{0};
  if (op.infer) op.infer(call);
}

}  // namespace opsmith::bind
