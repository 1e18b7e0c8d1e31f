#include "calls.h"

#include "kit/bind/compute.h"
#include "kit/bind/tensor_object.h"
#include "sparse.h"

namespace opsmith::sparse {
namespace {

using bind::Value;

bool is_or_holds_sparse(const Value& value) {
  for (std::size_t i = 0; value.tag == Value::Tag::List && i < value.list.size; ++i) {
    if (is_or_holds_sparse(value.list.items[i])) return true;
  }
  return value.tag == Value::Tag::Array && value.array.owner &&
         detail::is_sparse(bind::tensor_of(bind::object_of(value)));
}

// The kernel has made its own result, which must go to `out`.
void deliver(bind::Call& call) {
  Value& output = call.slots[call.op->result_slot(0)];
  const Tensor& result = *output.array.tensor;
  if (detail::is_sparse(result))
    OPSMITH_RAISE(NotImplemented, "the result is sparse, and cannot be written to a dense tensor");
  bind::provide(call,
                {.result = 0, .dtype = result.dtype(), .may_cast = true, .shape = result.shape()});
  copy(*output.array.tensor, result);
}

}  // namespace

bool holds_sparse(const bind::Call& call) {
  const unsigned flags = call.binding->flags;
  if (!bind::extension->intercepts(flags & kSparseFlags)) return false;
  bool has_any = false;
  for (const bind::Parameter& parameter : call.signature->parameters()) {
    if (!(parameter.flags & bind::kHoldsArrays) || !is_or_holds_sparse(call.slots[parameter.slot]))
      continue;
    // The in-place form of a view writes nothing.
    const bool is_target =
        parameter.slot == call.op->arguments ||
        (parameter.slot == 0 && call.signature->flags & bind::kInPlace && flags & bind::kAcquires);
    if (flags & bind::kRefusesSparse) {
      OPSMITH_RAISE(NotImplemented, "argument '", parameter.name,
                    "' is sparse, but the operator takes only dense tensors; use its to_dense()");
    }
    if (is_target) {
      OPSMITH_RAISE(
          NotImplemented, "argument '", parameter.name,
          "' is sparse, and cannot be written to; make a new tensor, or write to its values()");
    }
    has_any = true;
  }
  return has_any;
}

PyObject* execute(bind::Call& call) {
  bind::prepare_arrays(call);
  if (call.binding->execute) {
    bind::KernelScope scope(call);
    call.op->run_sparse(call);
    if (call.targets) deliver(call);
    scope.deliver_temporaries();
  } else {
    call.op->run_sparse(call);
  }
  return bind::results_of(call);
}

}  // namespace opsmith::sparse
