// One call from Python: its operator's frame, and what the binding knows besides.
// The steps that work on it are in `steps.h`.
#pragma once

#include "python.h"
#include "tables.h"

namespace opsmith::bind {

struct ArrayKind;
class KernelScope;
class Keeping;

// An array argument, or an item of one.
struct HeldArray {
  const Parameter* parameter;
  PyObject* object;
  const Tensor* tensor;
  HeldArray* next;
  bool is_written;
  bool is_target;  // A result goes to it.
  bool is_owned;   // Otherwise only `object` keeps the tensor alive.
};

// A result that is computed aside, and then copied to its target.
struct TemporaryOutput {
  Value target, source;
  const TemporaryOutput* next;
};

// A tensor that is in no slot, and whose lender could take its memory back.
struct WatchedTensor {
  const Tensor* tensor;
  const WatchedTensor* next;
};

struct Call : detail::Frame {
  Call(PyObject* self, const Function& function) : self(self), function(function) {}

  void choose(const Signature& chosen) {
    signature = &chosen;
    binding = chosen.binding;
    op = binding->op;
  }

  // The slot of `out`.
  const Value& out() const { return slots[op->arguments]; }

  PyObject* const self;
  const Function& function;
  const Signature* signature;
  Binding* binding;
  const ArrayKind* kind;  // Of the arrays, or the library's first if there is none.
  HeldArray* held = nullptr;
  const WatchedTensor* watched = nullptr;
  const TemporaryOutput* temporaries = nullptr;
  std::uint64_t elements = 0;  // The counts of all its arrays, or-ed together.
  KernelScope* scope;          // Set while the kernel runs.
  Keeping* keeping;  // Set in a call with objects. It is null if they can have kept no array.
  detail::Place place;
  bool is_cleared = false;   // By its kind's `divert`.
  bool needs_place = false;  // Whether the extension must say where it runs.
};

// A call while its overload is being sought, which is all that a converter sees.
struct Parse : Call {
  using Call::Call;

  // Reading a later argument may run code that takes the memory away. The tensor is in the arena.
  void watch(const Tensor& tensor) {
    if (detail::impl(tensor).storage->is_revocable)
      watched = arena.keep(WatchedTensor{&tensor, watched});
  }

  PyObject* culprit = nullptr;      // The innermost object that did not match.
  const char* complaint = nullptr;  // What is wrong with a value.
};

// The arguments of a METH_FASTCALL function.
struct Arguments {
  PyObject* const* values;
  std::ptrdiff_t positional;
  PyObject* keywords;
};

}  // namespace opsmith::bind
