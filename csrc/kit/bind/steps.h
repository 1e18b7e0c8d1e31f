// What happens to a call once it has matched an overload.
#pragma once

#include "arrays.h"
#include "call.h"
#include "extension.h"
#include "object_storage.h"

namespace opsmith::bind {

// Raises if a lender has taken back the memory of one of the call's own tensors.
void check_still_lent(const Call& call);

// Gives each array a tensor, and refuses those that the kernel cannot take.
void acquire(Call& call);

// Has the call keep its tensors alive, whatever other code does to their objects.
void own_held_arrays(Call& call);

// The steps of a call that writes to an array.
struct Writing {
  // Refuses an array that is read-only, or that overlaps itself or another.
  void (*prepare)(Call& call);
  // Has a result go to its target, or to a temporary if it cannot go there directly.
  void (*use_target)(Call& call, const detail::Description& wanted);
};

// An argument or a result as a Python object. A list becomes a tuple.
PyObject* to_python(Call& call, const Type& type, const Value& value);

PyObject* several_results(Call& call);
PyObject* result_at(Call& call, int index);

inline PyObject* results_of(Call& call) {
  if (call.op->results != 1) return several_results(call);
  const Result& result = *call.binding->results;
  const Value& value = call.slots[call.op->result_slot(0)];
  const bool is_plain = result.argument < 0 && value.tag == Value::Tag::Plain;
  return is_plain ? result.type->to_python(call, *result.type, value) : result_at(call, 0);
}

// Sets the Python exception for the C++ exception that is being handled, and gives null.
PyObject* fail(const Call& call);

[[gnu::always_inline]] inline void prepare_arrays(Call& call) {
  if (detail::atomic::load<detail::kRelaxed>(revocable_storages)) [[unlikely]]
    check_still_lent(call);
  // Otherwise no Python code runs until the kernel returns, so nothing can swap an own tensor
  // away, and the kernel may use it where it lies.
  if (call.binding->flags & kAcquires || !call.kind->is_own) acquire(call);
}

// All the steps, as if there were no extension.
[[gnu::always_inline]] inline PyObject* execute(Call& call) {
  prepare_arrays(call);
  if (call.binding->execute) return call.binding->execute(call);
  {
    const detail::ScratchScope scratch;
    call.op->run(call);
  }
  return results_of(call);
}

[[gnu::always_inline]] inline PyObject* run(Call& call) {
  return extension->intercepts(call.binding->flags) ? extension->intercept(call) : execute(call);
}

inline PyObject* run_any(Call& call) {
  return call.binding->with_objects ? call.binding->with_objects(call) : run(call);
}

}  // namespace opsmith::bind
