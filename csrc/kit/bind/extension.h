// The one way in which a program extends the kit. docs/architecture.rst describes it.
//
// Opsmith's runtime has an extension, and so has a library with CUDA kernels. Any other library
// has these defaults, which know only dense tensors on the CPU.
#pragma once

#include <optional>

#include "../core/host.h"
#include "tables.h"

namespace opsmith::bind {

class Extension : public detail::Host {
 public:
  // Takes the place of `execute`, for the operators that have one of the intercepted flags.
  virtual PyObject* intercept(Call& call) const;

  bool intercepts(unsigned flags) const {
    return detail::atomic::load<detail::kRelaxed>(intercepted_) & flags;
  }
  // Any thread may call this. A flag should be on only while it matters: others pay nothing.
  void set_intercepted(unsigned flags, bool is_on) {
    for (unsigned old = 0;
         !detail::atomic::replace(intercepted_, old, is_on ? old | flags : old & ~flags);) {
    }
  }

  // Raises if an own tensor with a history must not be exported as a buffer.
  virtual void check_exportable(PyObject*) const {}

  // The device that an imported array names, with its index. Raises if it is unknown.
  virtual Device device_of_import(Device device) const;

  // Raises unless code other than a CUDA kernel can be given this tensor.
  virtual void check_reachable(const Tensor& tensor) const;

  // Sets `call.place` from the arrays, and makes that device current until the call ends.
  // It is called if `call.needs_place`, which an array that is not on the CPU sets.
  virtual void place(Call& call) const;

  // The same, from an argument that says where to allocate.
  virtual void place_on(Call& call, Device device) const;

  // Takes the place of the operator's `run`, for a call that is not on the CPU.
  virtual void run_on_device(Call& call) const;

  // Calls a producer's `__dlpack__` with these keywords, to which it may add a stream.
  // Null means a Python error.
  virtual PyObject* request_capsule(PyObject* producer, PyObject* method, PyObject* keywords) const;

  // Makes an importer's stream, as DLPack numbers it, wait for the work on a tensor off the CPU.
  virtual void lend_to_stream(const Tensor&, std::optional<std::int64_t>) const {}

 protected:
  ~Extension() = default;

 private:
  unsigned intercepted_ = kMakesLeaves;
};

extern Extension* extension;

// Call it from the initialiser of a static variable, so that it precedes every call.
inline bool install(Extension& own) {
  detail::host = extension = &own;
  return true;
}

// Makes the result of a call to an operator with `kMakesLeaves` require grad, if it was told to.
void make_leaf_if_asked(Call& call, PyObject* result);

// Raises the error for a call on a device, or on the CPU, for which the operator has no kernel.
[[noreturn]] void refuse_device(const Call& call);

}  // namespace opsmith::bind
