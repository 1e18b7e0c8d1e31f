// torch's tensors.
#include "../core/loops.h"
#include "gradients.h"
#include "torch/api.h"
#include "torch/memory.h"
#include "torch/negation.h"
#include "torch/tracing.h"

namespace opsmith::bind {
namespace {

bool answers_yes(PyObject* tensor, const Object& method) {
  return is_true(invoke(method.get(), {tensor}));
}

void check_no_gradient_is_lost(PyObject* object, const Use& use) {
  static Name current_level = "_current_level";
  check_needs_no_gradient(object, torch().is_grad_enabled.get(), use);
  // Outside forward mode the level is -1, and no tensor has a tangent.
  PyObject* forward_ad = torch().forward_ad;
  PyObject* level = PyDict_GetItemWithError(PyModule_GetDict(forward_ad), current_level.get());
  if (level && PyLong_CheckExact(level) && PyLong_AsLong(level) == -1) return;
  const Object dual = invoke(attribute(forward_ad, "unpack_dual").get(), {object});
  OPSMITH_CHECK(attribute(dual.get(), "tangent").get() == Py_None,
                "the tensor has a forward-mode gradient, which no operator here passes on");
}

Tensor borrow_torch_tensor(PyObject* object, const Use& use) {
  if (use.is_first) check_not_traced();
  if (use.makes_arrays) check_no_gradient_is_lost(object, use);
  OPSMITH_CHECK(!use.writes || !answers_yes(object, torch().is_inference) ||
                    is_true(invoke(torch().is_inference_mode_enabled.get(), {})),
                "cannot write to an inference tensor outside inference_mode(); pass its .clone()");
  // These two bits change what the memory means, and DLPack does not carry them.
  OPSMITH_CHECK(!is_lazy_negation(object),
                "the tensor is a lazy negation; pass its .resolve_neg()");
  Tensor tensor = memory_of_torch_tensor(object);
  OPSMITH_CHECK(detail::category(tensor.dtype()) != detail::Category::Complex ||
                    !answers_yes(object, torch().is_conj),
                "the tensor is a lazy conjugate; pass its .resolve_conj()");
  return tensor;
}

// A shape and its contiguous strides as tuples. Results tend to have the shape of the one before,
// so the last pair is kept.
std::pair<Object, Object> geometry_of(Ints shape) {
  static Shape last_shape;
  static PyObject *sizes = nullptr, *strides = nullptr;
  if (!sizes || !detail::equal(shape, last_shape)) {
    Shape steps = shape;
    std::int64_t step = 1;
    for (std::size_t dim = shape.size(); dim-- > 0; step *= shape[dim] ? shape[dim] : 1)
      steps[dim] = step;
    Object new_sizes = int_tuple(shape), new_strides = int_tuple(steps);
    last_shape = shape;
    Py_XSETREF(sizes, new_sizes.release());
    Py_XSETREF(strides, new_strides.release());
  }
  return {Object::borrow(sizes), Object::borrow(strides)};
}

Object new_torch_tensor(Ints shape, DType dtype, Device device) {
  Torch& from = torch();
  const auto [sizes, strides] = geometry_of(shape);
  if (device.type == DeviceType::CPU && from.empty_on_cpu)
    return invoke(from.empty_on_cpu.get(), {sizes.get(), strides.get(), torch_dtype(dtype)});
  const Object place(PyUnicode_FromString(detail::join({device}).c_str()));
  // By keyword: torch first tries a positional tuple as one int, which costs it an exception.
  PyObject* const arguments[] = {sizes.get(), torch_dtype(dtype), place.get()};
  return Object(PyObject_Vectorcall(from.empty.get(), arguments, 0, from.empty_keywords.get()));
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
  OPSMITH_CHECK(torch().exchange, "this torch is too old to tell its stream");
  void* stream = nullptr;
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
    .define = [](PyObject* module) { define_run(module), define_tracing(module); },
    .has_gradients = true,
};

}  // namespace opsmith::bind
