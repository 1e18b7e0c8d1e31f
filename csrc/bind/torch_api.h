// What the binding needs of torch.
#pragma once

#include "dlpack.h"
#include "imports.h"

namespace opsmith::bind {

// It is looked up once, when the first tensor arrives.
struct Torch {
  PyObject *module, *forward_ad, *increment_version;
  Object empty, empty_keywords, is_grad_enabled, is_inference_mode_enabled;
  Object is_neg, is_conj, is_inference, untyped_storage, storage_address, storage_size;  // Unbound.
  // These are private to torch, and null in a release that lacks them.
  Object empty_on_cpu, is_jit_tracing, count_dispatch_modes, python_dispatch;
  Object dtypes[detail::kDTypeCount];
  const dl::ExchangeApi* exchange;
};

extern Imported torch_tensor_class;

Torch& torch();

// Raises if a tracer is recording torch's operators, and so would miss what a kernel does.
void check_not_traced();

// Raises unless the tensor lies in memory of its own.
// `is_hidden` says that no Python code can reach the tensor while its memory is in use.
Tensor memory_of_torch_tensor(PyObject* object, bool is_hidden = false);

}  // namespace opsmith::bind
