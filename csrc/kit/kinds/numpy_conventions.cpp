// A call under `conventions: numpy`: casts, scalar results, and AxisError.
#include "../bind/compute.h"
#include "../bind/imports.h"
#include "../core/casting.h"
#include "numpy.h"

namespace opsmith::bind {
namespace {

Imported axis_error("numpy.exceptions", "AxisError");

[[gnu::noinline]] void cast_group(Call& call, const detail::CastGroup& group,
                                  detail::DTypeSet given) {
  std::optional<DType> written;
  for (const HeldArray* held = call.held; held; held = held->next) {
    for (const int slot : group.slots) {
      if (!held->is_written || held->parameter->slot != slot) continue;
      if (written && *written != held->tensor->dtype()) return;
      written = held->tensor->dtype();
    }
  }
  // What cannot be cast is left for `infer` to refuse.
  const std::optional<DType> wanted =
      rule::common_declared(written ? std::span<const DType>(&*written, 1) : group.dtypes, given);
  for (std::size_t i = 0; wanted && i < group.slots.size(); ++i) {
    for_each_array(call.slots[group.slots[i]], [&](Value& value) {
      if (value.array.tensor->dtype() == *wanted) return;
      const Array& array = *call.arena.keep(cast_ndarray(object_of(value), *wanted));
      value = Value(&array.tensor, array.object.get());
    });
  }
}

void cast_arrays(Call& call) {
  const detail::Operator& op = *call.op;
  for (std::size_t index = 0; index < op.groups.size(); ++index) {
    detail::DTypeSet given = 0;
    for (const int slot : op.casts[index].slots)
      for_each_array(call.slots[slot],
                     [&](Value& value) { given |= detail::only(value.array.tensor->dtype()); });
    if (given & (given - 1) || given & ~op.groups[index]) cast_group(call, op.casts[index], given);
  }
}

PyObject* compute_or_run(Call& call) {
  if (call.binding->flags & kComputes) return compute(call);
  {
    const detail::ScratchScope scratch;
    call.op->run(call);
  }
  return results_of(call);
}

}  // namespace

PyObject* compute_like_numpy(Call& call) {
  if (call.kind != &numpy_kind) return compute_or_run(call);
  call.follows_numpy = true;
  call.kind = &numpy_kind_with_scalars;
  cast_arrays(call);
  try {
    return compute_or_run(call);
  } catch (const detail::DimError& error) {
    const Object raised(PyObject_CallFunction(
        axis_error.get(), "LLN", static_cast<long long>(error.dim),
        static_cast<long long>(error.ndim), PyUnicode_FromFormat("%s()", call.function.name)));
    PyErr_SetObject(axis_error.get(), raised.get());
    throw PythonError();
  }
}

}  // namespace opsmith::bind
