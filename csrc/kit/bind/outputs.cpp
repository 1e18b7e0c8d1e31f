// Runs a kernel whose results have a plan: a value to start with, or dynamic sizes.
#include "outputs.h"

#include "../core/outputs.h"

#include "../core/loops.h"
#include "compute.h"

namespace opsmith::bind {
namespace {

using detail::Description;

void fill_result(Call& call, const Description& description) {
  const std::optional<Scalar>& given = description.plan->fill;
  const Value::Array& result = call.slots[call.op->result_slot(description.result)].array;
  if (!given || !call.place.has_data()) return;
  if (call.place.is_cpu() || call.kind->is_own) return fill(*result.tensor, *given);
  // On a device only the array's own package can write, and it may refuse what does not fit.
  void* object = result.owner;
  for (const TemporaryOutput* each = call.temporaries; each; each = each->next)
    object = each->source.array.tensor == result.tensor ? each->source.array.owner : object;
  call.scope->with_gil([&] {
    const Object number = fill_as_number(description);
    check(PyObject_SetItem(static_cast<PyObject*>(object), Py_Ellipsis, number.get()));
  });
}

struct Pending {
  Call* call;
  Value result;
  detail::PendingOutput* output;
  Pending* next;
};

const Tensor& allocate_result(void* context, const Description& description, Ints shape) {
  Pending& pending = *static_cast<Pending*>(context);
  Call& call = *pending.call;
  call.scope->with_gil([&] {
    const Array& array = new_array(call, shape, description.dtype);
    pending.result = Value(&array.tensor, array.object.get());
  });
  call.slots[call.op->result_slot(description.result)] = pending.result;
  fill_result(call, description);
  return *pending.result.array.tensor;
}

}  // namespace

Object fill_as_number(const Description& description) {
  alignas(16) char element[16];
  Scalar value;
  detail::store(description.dtype, element, 0, 1, &*description.plan->fill);
  detail::load(description.dtype, element, 0, 1, &value);
  const auto [re, im] = value.to<detail::ComplexPair<double>>();
  if (value.is_complex()) return Object(PyComplex_FromDoubles(re, im));
  if (value.is_floating_point()) return Object(PyFloat_FromDouble(re));
  return Object(value.dtype() == DType::UInt64
                    ? PyLong_FromUnsignedLongLong(value.to<std::uint64_t>())
                    : PyLong_FromLongLong(value.to<std::int64_t>()));
}

void run_with_plans(Call& call) {
  Pending* first = nullptr;
  for (const Description* each = call.descriptions; each; each = each->next) {
    if (!each->plan) continue;
    const bool is_open = each->plan->is_open;
    if (is_open && !call.place.has_data()) refuse_device(call);
    if (!is_open) fill_result(call, *each);
    if (each->plan->dynamic.empty()) continue;
    Value& slot = call.slots[call.op->result_slot(each->result)];
    first = call.arena.keep(Pending{&call, is_open ? Value(nullptr) : slot, nullptr, first});
    const Tensor* provided = is_open ? nullptr : slot.array.tensor;
    first->output = call.arena.make<detail::PendingOutput>(each, provided, allocate_result, first);
    slot = Value::pointing_to(first->output);
  }
  run_kernel(call);
  for (const Pending* each = first; each; each = each->next) {
    if (call.place.has_data()) each->output->check_allocated();
    call.slots[call.op->result_slot(each->output->description.result)] = each->result;
  }
}

}  // namespace opsmith::bind
