// torch's tensors.
#include "../core/loops.h"
#include "gradients.h"
#include "torch/api.h"
#include "torch/keys.h"
#include "torch/memory.h"
#include "torch/threads.h"
#include "torch/tracing.h"

namespace opsmith::bind {
namespace {

bool answers_yes(PyObject* tensor, const Object& method) {
  return is_true(invoke(method.get(), {tensor}));
}

void check_no_gradient_is_lost(PyObject* object, const Use& use) {
  static Name current_level = "_current_level";
  if (!use.is_cleared) check_needs_no_gradient(object, torch().is_grad_enabled.get(), use);
  // Outside forward mode no tensor has a tangent.
  if (dict_holds(torch().forward_ad_names, current_level.get(), torch().no_level.get())) return;
  const Object dual = invoke(attribute(torch().forward_ad, "unpack_dual").get(), {object});
  OPSMITH_CHECK(attribute(dual.get(), "tangent").get() == Py_None,
                "the tensor has a forward-mode gradient, which no operator here passes on");
}

Tensor borrow_torch_tensor(PyObject* object, const Use& use) {
  if (use.is_first && !use.is_cleared) check_not_traced();
  if (use.makes_arrays) check_no_gradient_is_lost(object, use);
  OPSMITH_CHECK(!use.writes || !answers_yes(object, torch().is_inference) ||
                    is_true(invoke(torch().is_inference_mode_enabled.get(), {})),
                "cannot write to an inference tensor outside inference_mode(); pass its .clone()");
  // These two bits change what the memory means, and DLPack does not carry them.
  OPSMITH_CHECK(use.is_cleared || !is_lazy_negation(object),
                "the tensor is a lazy negation; pass its .resolve_neg()");
  Tensor tensor = memory_of_torch_tensor(object);
  OPSMITH_CHECK(detail::category(tensor.dtype()) != detail::Category::Complex ||
                    !answers_yes(object, torch().is_conj),
                "the tensor is a lazy conjugate; pass its .resolve_conj()");
  return tensor;
}

// The arguments of `empty_on_cpu`: a shape, its contiguous strides and a dtype.
Object describe_for_torch(Ints shape, DType dtype) {
  Shape steps = shape;
  std::int64_t step = 1;
  for (std::size_t dim = shape.size(); dim-- > 0; step *= shape[dim] ? shape[dim] : 1)
    steps[dim] = step;
  return Object(
      PyTuple_Pack(3, int_tuple(shape).get(), int_tuple(steps).get(), torch_dtype(dtype)));
}

// Results tend to be like the one before, so the last description is kept where the GIL guards it.
Object description_for_torch(Ints shape, DType dtype) {
  if (!kHasGil) return describe_for_torch(shape, dtype);
  static Shape last_shape;
  static DType last_dtype;
  static PyObject* last = nullptr;
  if (!last || dtype != last_dtype || !detail::equal(shape, last_shape)) {
    Object made = describe_for_torch(shape, dtype);
    last_shape = shape, last_dtype = dtype;
    Py_XDECREF(std::exchange(last, made.release()));
  }
  return Object::borrow(last);
}

Object new_torch_tensor(Ints shape, DType dtype, Device device) {
  Torch& from = torch();
  const Object description = description_for_torch(shape, dtype);
  if (device.type == DeviceType::CPU && from.empty_on_cpu)
    return Object(PyObject_Call(from.empty_on_cpu.get(), description.get(), nullptr));
  const Object place(PyUnicode_FromString(detail::join({device}).c_str()));
  // By keyword: torch first tries a positional tuple as one int, which costs it an exception.
  PyObject* const arguments[] = {tuple_item(description.get(), 0), torch_dtype(dtype), place.get()};
  return Object(vectorcall(from.empty.get(), arguments, 0, from.empty_keywords.get()));
}

// From torch's own factories, since a tensor that arrives by DLPack cannot be resized.
Array allocate_torch_tensor(Ints shape, DType dtype, Device device, const Use& use) {
  Object object = new_torch_tensor(shape, dtype, device);
  OPSMITH_CHECK(torch_tensor_class.has_instance(object.get()), "torch.empty gave no tensor");
  Tensor tensor =
      memory_of_torch_tensor(object.get(), !use.may_keep && device.type == DeviceType::CPU);
  return {std::move(object), std::move(tensor)};
}

Object wrap_for_torch(Tensor&& tensor, PyObject* base, const Tensor* base_tensor) {
  if (!base) {
    Array array = allocate_torch_tensor(tensor.shape(), tensor.dtype(), Device(), Use());
    copy(array.tensor, tensor);
    return std::move(array.object);
  }
  for (const std::int64_t stride : tensor.strides()) {
    OPSMITH_CHECK(stride >= 0, "the result needs a negative stride, which torch lacks");
  }
  // A view that torch makes shares the version counter of its base.
  const std::int64_t bytes = detail::impl(tensor).data() - detail::impl(*base_tensor).data();
  const Object shift(PyLong_FromLongLong(bytes / itemsize(tensor.dtype())));
  const Object start(PyObject_CallMethod(base, "storage_offset", nullptr));
  const Object offset(PyNumber_Add(start.get(), shift.get()));
  return invoke(attribute(base, "as_strided").get(),
                {int_tuple(tensor.shape()).get(), int_tuple(tensor.strides()).get(), offset.get()});
}

void* torch_stream(Device device) {
  void* stream = nullptr;
  if (!torch().exchange) {
    const Object current(PyObject_CallMethod(attribute(torch().module, "cuda").get(),
                                             "current_stream", "i", int(device.index)));
    stream = PyLong_AsVoidPtr(attribute(current.get(), "cuda_stream").get());
    return PyErr_Occurred() ? throw PythonError() : stream;
  }
  if (torch().exchange->current_stream(dl::kCuda, device.index, &stream) != 0) throw PythonError();
  return stream;
}

}  // namespace

extern constexpr ArrayKind torch_kind{
    .name = "torch.Tensor",
    .holds = [](PyObject* object) { return torch_tensor_class.has_instance(object); },
    .borrow = borrow_torch_tensor,
    .allocate = allocate_torch_tensor,
    .wrap = wrap_for_torch,
    .mark_written = [](PyObject* object) { invoke(torch().increment_version, {object}); },
    .current_stream = torch_stream,
    .divert = divert_to_torch,
    .rescue = rescue_for_torch,
    .threads = torch_threads,
    .define = [](PyObject* module) { define_run(module), define_tracing(module); },
    .has_gradients = true,
};

}  // namespace opsmith::bind
