#include "inference.h"

#include "../../bind/steps.h"
#include "../../core/plan.h"
#include "../describing.h"
#include "api.h"

namespace opsmith::bind {
namespace {

Shape sizes_in(const Object& sequence) {
  const Object items(PySequence_Tuple(sequence.get()));
  Shape sizes;
  for (Py_ssize_t i = 0; i < tuple_size(items.get()); ++i)
    sizes.append(check(PyLong_AsLongLong(tuple_item(items.get(), i))));
  return sizes;
}

Tensor tensor_like(PyObject* meta) {
  const Object dtype = attribute(meta, "dtype");
  for (int code = 0; library().knows(code); ++code) {
    if (torch_dtype(DType(code)) != dtype.get()) continue;
    return detail::empty_at(kWithoutValues, sizes_in(attribute(meta, "shape")),
                            sizes_in(invoke(attribute(meta, "stride").get(), {})), DType(code));
  }
  OPSMITH_RAISE(Value, "the dtype is not supported");
}

// What the kernel has allocated would reach torch as a contiguous copy.
Object meta_like(const Tensor& tensor) {
  const Tensor like = detail::place_of(tensor).has_data()
                          ? detail::empty_at(kWithoutValues, tensor.shape(), {}, tensor.dtype())
                          : tensor;
  const Object arguments(
      Py_BuildValue("NN", int_tuple(like.shape()).release(), int_tuple(like.strides()).release()));
  const Object keywords(
      Py_BuildValue("{sOss}", "dtype", torch_dtype(like.dtype()), "device", "meta"));
  return Object(PyObject_Call(attribute(torch().module, "empty_strided").get(), arguments.get(),
                              keywords.get()));
}

// A result whose sizes are not all known is in a tuple, and has the length 2 for those.
Object described_result(const detail::Description& description) {
  Shape shape = description.shape;
  const bool is_open = description.plan && description.plan->is_open;
  for (std::size_t dim = 0; is_open && dim < shape.size(); ++dim)
    shape[dim] = shape[dim] == rule::kDynamic ? 2 : shape[dim];
  Object meta =
      meta_like(detail::empty_at(kWithoutValues, shape, description.strides, description.dtype));
  return is_open ? Object(PyTuple_Pack(1, meta.get())) : std::move(meta);
}

constexpr ArrayKind meta_kind{
    .name = "torch.Tensor",
    .holds = nullptr,
    .borrow = nullptr,
    .wrap = [](Tensor&& tensor, PyObject*, const Tensor*) { return meta_like(tensor); },
};

}  // namespace

PyObject* infer_on_meta(Call& call) {
  const detail::Operator& op = *call.op;
  call.kind = &meta_kind;
  give_tensors(call, tensor_like);
  if (!computes(*call.binding)) return run_without_values(call);
  describe_results(call);
  Object results(PyList_New(op.results));
  for (int i = 0; i < op.results; ++i)
    fill_list(results.get(), i, Py_NewRef(call.has(op.result_slot(i)) ? Py_None : Py_False));
  for (const detail::Description* each = call.descriptions; each; each = each->next)
    check(PyList_SetItem(results.get(), each->result, described_result(*each).release()));
  return results.release();
}

PyObject* infer_on_guesses(Call& call) {
  call.guesses_sizes = true;
  return infer_on_meta(call);
}

}  // namespace opsmith::bind
