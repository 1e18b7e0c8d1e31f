#include "deferred.h"

#include "../bind/outputs.h"
#include "../bind/steps.h"
#include "../core/plan.h"
#include "describing.h"

namespace opsmith::bind {
namespace {

// Dask gives NaN for a length that it does not know.
template <bool kMayBeUnknown>
Tensor tensor_like(PyObject* array) {
  const Object sizes(PySequence_Tuple(attribute(array, "shape").get()));
  Shape shape;
  for (Py_ssize_t i = 0; i < tuple_size(sizes.get()); ++i) {
    PyObject* size = tuple_item(sizes.get(), i);
    OPSMITH_CHECK(kMayBeUnknown || !PyFloat_Check(size),
                  "a length is not known; call the array's compute_chunk_sizes()");
    shape.append(PyFloat_Check(size) ? 1 : check(PyLong_AsLongLong(size)));
  }
  const Object dtype(PyObject_Str(attribute(array, "dtype").get()));
  const Object text(PyUnicode_AsUTF8String(dtype.get()));
  const std::string_view wanted = PyBytes_AsString(text.get());
  for (int code = 0; library().knows(code); ++code) {
    if (name(DType(code)) == wanted) return empty_at(kWithoutValues, shape, {}, DType(code));
  }
  OPSMITH_RAISE(Value, "the dtype ", wanted, " is not supported");
}

Object described(const detail::Description& result) {
  OPSMITH_CHECK(!result.plan || !result.plan->is_open,
                "the size of a result depends on the values, and must be known before them");
  const bool is_filled = result.plan && result.plan->fill;
  const Object fill = is_filled ? fill_as_number(result) : Object::borrow(Py_None);
  return Object(
      Py_BuildValue("OsO", int_tuple(result.shape).get(), name(result.dtype), fill.get()));
}

PyObject* describe(Call& call) {
  call.follows_numpy = call.binding->flags & kFollowsNumPy && call.kind->holds_ndarrays;
  give_tensors(call, tensor_like<true>);
  describe_results(call);
  Object results(PyList_New(call.op->results));
  for (int i = 0; i < call.op->results; ++i) fill_list(results.get(), i, Py_NewRef(Py_None));
  for (const detail::Description* each = call.descriptions; each; each = each->next)
    check(PyList_SetItem(results.get(), each->result, described(*each).release()));
  return results.release();
}

}  // namespace

bool has_arrays(Call& call) {
  bool found = false;
  for (const Parameter& parameter : call.signature->parameters())
    for_each_array(call.slots[parameter.slot], [&](Value&) { found = true; });
  return found;
}

PyObject* answer_at_once(Call& call) {
  const Binding& binding = *call.binding;
  if (!binding.python_module || call.op->infer) give_tensors(call, tensor_like<false>);
  if (binding.python_module) return binding.execute(call);
  OPSMITH_CHECK(!computes(binding), "the result depends on the values, which this ",
                call.kind->name, " does not have yet");
  return run_without_values(call);
}

void define_describe(PyObject* module) { add_by_name<describe>(module, "_describe"); }

Object refuse_made_tensor(Tensor&&, PyObject*, const Tensor*) {
  OPSMITH_RAISE(NotImplemented, "a tensor that the kernel has made cannot be of this kind");
}

}  // namespace opsmith::bind
