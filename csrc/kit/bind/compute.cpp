#include "compute.h"

#include "../core/loops.h"

namespace opsmith::bind {
namespace {

// Below this many elements, a kernel takes less time than other threads could use.
constexpr std::uint64_t kElementsWithoutGil = 1 << 15;

const Array& new_contiguous_array(Call& call, Ints shape, DType dtype) {
  detail::checked_numel(shape, dtype);
  const Array& array =
      *call.arena.keep(call.kind->allocate(shape, dtype, call.place.device, use_of(*call.binding)));
  // A kind's factory can be replaced, or intercepted by a mode.
  OPSMITH_CHECK(array.tensor.dtype() == dtype && array.tensor.device() == call.place.device &&
                    detail::equal(array.tensor.shape(), shape),
                "the new ", call.kind->name, " is not the one that was asked for");
  return array;
}

}  // namespace

const Array& new_array(Call& call, Ints shape, DType dtype, Ints strides) {
  if (call.kind->is_own) {
    const bool is_plain = call.place.is_cpu() && strides.empty();
    return *call.arena.keep(
        Array{Object(), is_plain ? Tensor::empty(shape, dtype)
                                 : detail::empty_at(call.place, shape, strides, dtype)});
  }
  if (strides.empty()) return new_contiguous_array(call, shape, dtype);
  // The other kinds allocate only contiguous arrays, so the result is a view of a long one.
  const Array& base = new_contiguous_array(call, Shape{detail::checked_numel(shape, dtype)}, dtype);
  const Tensor view = base.tensor.as_strided(shape, strides);
  return *call.arena.keep(
      Array{call.kind->wrap(Tensor(view), base.object.get(), &base.tensor), view});
}

void provide(Call& call, const detail::Description& wanted) {
  if (call.targets) return library().writing->use_target(call, wanted);
  const Array& array = new_array(call, wanted.shape, wanted.dtype, wanted.strides);
  call.elements |= static_cast<std::uint64_t>(array.tensor.numel());
  call.slots[call.op->result_slot(wanted.result)] = Value(&array.tensor, array.object.get());
}

KernelScope::KernelScope(Call& call) : call_(call) {
  call.scope = this;
  // Before the kernel, since one that fails may have written part.
  for (const HeldArray* held = call.held; held; held = held->next) {
    if (!held->is_written) continue;
    ++detail::impl(*held->tensor).storage->version;
    if (call.kind->mark_written) call.kind->mark_written(held->object);
  }
  if (call.elements < kElementsWithoutGil) return;
  own_held_arrays(call);
  for (const HeldArray* held = call.held; held; held = held->next) {
    detail::Storage* storage = detail::impl(*held->tensor).storage;
    storage->check_still_lent();
    if (call.kind->is_own) call.arena.make<detail::Lease>(storage, held->is_written);
  }
  thread_ = PyEval_SaveThread();
}

void KernelScope::deliver_temporaries() {
  for (const TemporaryOutput* each = call_.temporaries; each; each = each->next) {
    if (!each->source.array.owner) {
      copy(*each->target.array.tensor, *each->source.array.tensor);
      continue;
    }
    // On a device, only the array's own library can copy.
    if (thread_) restore_gil();
    check(PyObject_SetItem(object_of(each->target), Py_Ellipsis, object_of(each->source)));
  }
}

void KernelScope::restore_gil() {
  try {
    PyEval_RestoreThread(std::exchange(thread_, nullptr));
  } catch (...) {
    wait_for_process_to_end();
  }
}

PyObject* compute(Call& call) {
  const Binding& binding = *call.binding;
  const detail::Operator& op = *call.op;
  if (binding.device_slot >= 0 && call.slots[binding.device_slot].tag != Value::Tag::None)
    extension->place_on(call, call.get<Device>(binding.device_slot));
  if (op.infer) op.infer(call);
  for (const detail::Description* each = call.descriptions; each; each = each->next) {
    if (each->is_wanted) provide(call, *each);
  }
  if (runs_elsewhere(call) ? !op.codes && !(binding.flags & kHasCudaKernel) : !op.run)
    refuse_device(call);
  {
    KernelScope scope(call);
    binding.run_kernel ? binding.run_kernel(call) : run_kernel(call);
    if (call.temporaries) scope.deliver_temporaries();
  }
  return results_of(call);
}

}  // namespace opsmith::bind
