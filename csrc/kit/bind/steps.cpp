// The steps that every library has: arrays become tensors, and results become objects.
#include "steps.h"

#include "tensor_object.h"

namespace opsmith::bind {
namespace {

class Acquisition {
 public:
  explicit Acquisition(Call& call) : call_(call), use_(use_of(*call.binding)) {
    use_.function = call.function.name;
    use_.is_cleared = call.is_cleared;
  }

  void run() {
    for (const Parameter& parameter : call_.signature->parameters()) {
      if (!(parameter.flags & kHoldsArrays)) continue;
      try {
        visit(parameter, call_.slots[parameter.slot]);
      } catch (const Error& error) {
        throw detail::ArgumentError(error, parameter.slot);
      }
    }
    if (call_.kind->threads) call_.arena.make<detail::UsingThreads>(call_.kind->threads());
    if (call_.needs_place) extension->place(call_);
    if (writes_) library().writing->prepare(call_);
  }

 private:
  void visit(const Parameter& parameter, Value& value) {
    if (value.tag == Value::Tag::None) return;
    if (value.tag == Value::Tag::List) return visit_items(parameter, value.list);
    const bool is_target = parameter.slot == call_.op->arguments ||
                           (parameter.slot == 0 && call_.signature->flags & kInPlace);
    use_.writes = is_target || parameter.flags & kWritten;
    writes_ |= use_.writes;
    const bool is_array = value.tag == Value::Tag::Array, is_own = is_array && call_.kind->is_own;
    // While no other code can run, the object's own reference to its tensor is enough.
    const bool is_owned = !is_own || has_run_code_;
    const Tensor* tensor =
        is_owned ? call_.arena.keep(borrow(parameter, value))
                 : ::new (call_.arena.reserve<Tensor>(1))
                       Tensor(const_cast<detail::TensorImpl*>(&detail::impl(*value.array.tensor)));
    if (!detail::place_of(*tensor).is_cpu()) {
      if (!(call_.binding->flags & kHasCudaKernel) || !is_array || is_own)
        extension->check_reachable(*tensor);
      call_.needs_place = true;
    }
    value.array = {is_array ? value.array.owner : nullptr, tensor};
    call_.held = ::new (call_.arena.reserve<HeldArray>(1)) HeldArray{
        &parameter, object_of(value), tensor, call_.held, use_.writes, is_target, is_owned};
    call_.elements |= static_cast<std::uint64_t>(tensor->numel());
  }

  // A list that holds arrays is never a default, and so lies in the arena.
  [[gnu::noinline]] void visit_items(const Parameter& parameter, Value::List list) {
    for (std::size_t i = 0; i < list.size; ++i) visit(parameter, const_cast<Value&>(list.items[i]));
  }

  Tensor borrow(const Parameter& parameter, const Value& value) {
    if (value.tag == Value::Tag::Number) return detail::number(value.scalar);
    if (value.tag == Value::Tag::Foreign) {
      own_held_arrays(call_);
      has_run_code_ = true;
      return parameter.type->innermost().borrow(object_of(value));
    }
    use_.argument = parameter.name;
    Tensor tensor = call_.kind->borrow(object_of(value), use_);
    use_.is_first = false;
    return tensor;
  }

  Call& call_;
  Use use_;
  bool writes_ = false;
  bool has_run_code_ = false;
};

void check_own_tensors(const Value& value) {
  if (value.tag == Value::Tag::List) {
    for (std::size_t i = 0; i < value.list.size; ++i) check_own_tensors(value.list.items[i]);
  } else if (value.tag == Value::Tag::Array && value.array.owner) {
    detail::impl(tensor_of(object_of(value))).storage->check_still_lent();
  }
}

}  // namespace

void acquire(Call& call) { Acquisition(call).run(); }

void check_still_lent(const Call& call) {
  for (const WatchedTensor* each = call.watched; each; each = each->next) {
    detail::impl(*each->tensor).storage->check_still_lent();
  }
  if (!call.kind->is_own) return;
  for (const Parameter& parameter : call.signature->parameters()) {
    if (parameter.flags & kHoldsArrays) check_own_tensors(call.slots[parameter.slot]);
  }
}

void own_held_arrays(Call& call) {
  for (HeldArray* held = call.held; held; held = held->next) {
    if (!std::exchange(held->is_owned, true)) call.arena.keep(*held->tensor);
  }
}

PyObject* to_python(Call& call, const Type& type, const Value& value) {
  if (value.tag == Value::Tag::None) return Py_NewRef(Py_None);
  if (value.tag != Value::Tag::List) return type.to_python(call, type, value);
  const auto item = [&](std::size_t i) {
    return Object(to_python(call, type, value.list.items[i]));
  };
  return make_tuple(value.list.size, item).release();
}

PyObject* result_at(Call& call, int index) {
  const Result& result = call.binding->results[index];
  const Value* value = &call.slots[call.op->result_slot(index)];
  if (result.argument >= 0) {
    const Value& argument = call.slots[result.argument];
    if (!result.may_alias ||
        (argument.tag == Value::Tag::Array && argument.array.owner &&
         &detail::impl(*argument.array.tensor) == &detail::impl(*value->array.tensor))) {
      value = &argument;
    }
  }
  return to_python(call, *result.type, *value);
}

PyObject* several_results(Call& call) {
  if (call.op->results == 0) return Py_NewRef(Py_None);
  auto* named = reinterpret_cast<PyTypeObject*>(call.binding->result_class);
  const auto item = [&](std::size_t i) { return Object(result_at(call, int(i))); };
  return make_tuple(call.op->results, item, named ? named : &PyTuple_Type).release();
}

[[gnu::cold]] PyObject* fail(const Call& call) {
  const char* argument = nullptr;
  try {
    throw;
  } catch (const detail::ArgumentError& error) {
    for (const Parameter& parameter : call.signature->parameters()) {
      if (parameter.slot == error.slot) argument = parameter.name;
    }
  } catch (...) {
    // An exception that is not C++'s own is CPython ending this thread.
    if (!std::current_exception()) wait_for_process_to_end();
  }
  raise_current_exception(call.function.name, argument);
  return nullptr;
}

}  // namespace opsmith::bind
