// What the binding needs of torch.
#pragma once

#include "../../bind/dlpack.h"
#include "../../bind/imports.h"

namespace opsmith::bind {

// A function of torch's that takes no argument, or a method that takes only its object. Where it is
// plain C, it is called without the checks that CPython would repeat.
class Getter {
 public:
  Getter() = default;
  explicit Getter(Object callable);

  explicit operator bool() const { return bool(callable_); }
  // Null means a Python error. `self` must be an instance of the method's class.
  PyObject* operator()(PyObject* self = nullptr) const {
    const PyCFunction direct = direct_.peek();
    return direct ? direct(self ? self : module_, nullptr) : call_and_inspect(self);
  }

 private:
  PyObject* call_and_inspect(PyObject* self) const;

  Object callable_;
  mutable Kept<std::remove_pointer_t<PyCFunction>> direct_;
  PyObject* module_ = nullptr;
};

// It is looked up once, when the first tensor arrives.
struct Torch {
  PyObject *module, *forward_ad, *forward_ad_names, *increment_version;
  Object
      no_level;  // That of forward mode while it is off. CPython has one object for each small int.
  Object empty, empty_keywords, is_grad_enabled, is_inference_mode_enabled;
  Object is_neg, is_conj, is_inference;  // Unbound.
  Getter untyped_storage, storage_address, storage_size;
  Object has_torch_function;
  // These are private to torch, and null in a release that lacks them.
  Object empty_on_cpu, python_dispatch;
  Getter is_jit_tracing, count_dispatch_modes, has_function_mode, is_autocasting;
  Getter is_transforming, compiler_hook;
  Kept<> dtypes[detail::kDTypeCount];
  const dl::ExchangeApi* exchange;
};

extern Imported torch_tensor_class;

Torch& torch();

// A borrowed reference.
PyObject* torch_dtype(DType dtype);

}  // namespace opsmith::bind
