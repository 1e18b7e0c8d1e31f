// What the full parser and its shortcut share.
#pragma once

#include "arrays.h"
#include "call.h"
#include "diversions.h"
#include "object_storage.h"
#include "python.h"

namespace opsmith::bind {

// Like `dispatch`, but without the shortcut.
[[gnu::noinline]] PyObject* parse_and_call(PyObject* self, PyObject* const* args,
                                           std::ptrdiff_t count, PyObject* keywords,
                                           const Function& function);

// The same for one overload, which the package's Python code has chosen.
PyObject* call_overload(PyObject* const* args, std::ptrdiff_t count, PyObject* keywords,
                        const Function& overload, bool is_rehearsal);

// Marks the signature and its parameters, if the shortcut can serve it.
void plan_shortcut(Signature& signature);

inline void hold_own(PyObject* object, Value& value) {
  value.tag = Value::Tag::Array;
  value.array = {object, &tensor_of(object)};
}

[[gnu::always_inline]] inline PyObject* Call::run(const Signature& signature) {
  signature_ = &signature;
  return signature.op->flags & watched_flags ? run_watched() : run_unrecorded();
}

[[gnu::always_inline]] inline PyObject* Call::run_unrecorded() {
  const Signature& signature = *signature_;
  if (__atomic_load_n(&revocable_storages, __ATOMIC_RELAXED)) [[unlikely]]
    check_still_lent();
  if (signature.op->flags & (kRefusesSparse | kHasSparseKernel)) find_sparse();
  // Otherwise no Python code runs until the kernel returns, so nothing can swap an own tensor
  // away, and the kernel may use it where it lies.
  if (signature.op->flags & kAcquires || kind != &own_kind) acquire();
  signature.op->run(*this);
  return result_ ? std::exchange(result_, nullptr) : Py_NewRef(Py_None);
}

}  // namespace opsmith::bind
