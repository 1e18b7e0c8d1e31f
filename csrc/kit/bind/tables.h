// The tables that generated code fills in, and that the one shared parser reads.
// Python.h stays out of this header: it would be most of the time that a small shard takes.
#pragma once

#include "../core/operator.h"
#include "module.h"

namespace opsmith::bind {

using detail::Value;
struct Call;
struct Definition;
struct Parse;

inline PyObject* object_of(const Value& value) { return static_cast<PyObject*>(value.array.owner); }

// From best to worst. A list matches as its worst item does.
enum class Match : std::uint8_t {
  Yes,
  BadValue,   // The type is right, so the call is an error if the other arguments match too.
  BadChoice,  // Another overload may have this choice. If none does, it is a ValueError.
  No,
};

// What `kinds/own/shortcut.cpp` can convert without the type's converter.
enum class Shortcut : std::uint8_t { Nothing, None, Tensor, Int, Float, Scalar, Bool };

// A row of the type table, or a container of one. Each row is defined in a file of `types`.
struct Type {
  Match (*convert)(Parse& parse, const Type& type, PyObject* object, Value& value) = nullptr;
  // Gives a new reference, or throws. It never gets None or a list, and a container has none.
  PyObject* (*to_python)(Call& call, const Type& type, const Value& value) = nullptr;
  // Makes the tensor of a value that `convert` has tagged as foreign.
  Tensor (*borrow)(PyObject* object) = nullptr;
  const Type* element = nullptr;
  std::size_t size = 0;
  const std::string_view* choices = nullptr;
  Definition* definition = nullptr;  // Of a declared enum or struct.
  const Class* declared = nullptr;
  Shortcut shortcut = Shortcut::Nothing;
  bool is_optional = false;
  bool gives_none_a_meaning = false;  // It takes None, though it is no optional.
  bool is_text = false;
  bool takes_numbers = false;  // In the place of a tensor.

  const Type& innermost() const { return element ? element->innermost() : *this; }
};

enum ParameterFlags : std::uint8_t {
  kNamed = 1,  // It may be passed by keyword.
  kHoldsArrays = 2,
  kWritten = 4,
  kHoldsObjects = 8,
  kLends = 16,  // A result is a view of these objects' memory.
};

struct Parameter {
  const char* name;
  const char* expected;
  const Type* type;
  const Value* fallback;  // Null if the parameter is required.
  std::uint8_t slot;
  std::uint8_t flags;
  // These two are set on import.
  Shortcut shortcut = Shortcut::Nothing;
  PyObject* key = nullptr;  // The interned name.
};

// An enum or a struct. Its Python class is in the package's module `_declared`.
struct Definition {
  const char* name;
  std::span<Parameter> fields = {};
  // The class of a struct, or the members of an enum, once it is needed.
  PyObject* found = nullptr;
};

struct Result {
  const Type* type;  // The innermost.
  // An argument's slot, or -1. The result is that argument, or with `may_alias` is that argument
  // if the kernel has returned it.
  std::int16_t argument = -1;
  bool may_alias = false;
};

enum BindingFlags : std::uint32_t {
  kAcquires = 1,       // It works on elements, or has an argument that must be made a tensor.
  kMakesArrays = 2,    // It returns or writes to an array, which a gradient could pass through.
  kAllowsAlias = 4,    // The kernel may be given an input as its result.
  kSeesOnlyViews = 8,  // None of the library's code gets a Tensor, which it could keep.
  kSharesDevice = 16,  // Its tensors must all be on one device.
  kHasCudaKernel = 32,
  kTakesGradients = 64,  // It makes arrays, and not by calling other operators from Python.
  kHasDerivatives = 128,
  kMakesViews = 256,   // A result may be a differentiable view of an argument.
  kMakesLeaves = 512,  // The bool in `leaf_slot` says whether the result requires grad.
  // An operator with neither of these has one kernel for every layout.
  kRefusesSparse = 1024,
  kHasSparseKernel = 2048,
  kRunsOnOneDevice = 4096,  // Any other device than the CPU needs a kernel of its own.
  kLacksKernel = 8192,
  kFollowsNumPy = 16384,
  kComputes = 32768,  // Set only with kFollowsNumPy, to say whether `compute` is needed.
  kAutocasts = 65536,
};

// How Python calls an operator.
struct Binding {
  const detail::Operator* op;
  std::uint32_t flags = 0;
  std::uint8_t leaf_slot = 0;
  std::int16_t device_slot = -1;  // Of the argument that says where to allocate.
  const Result* results = nullptr;
  // Takes the place of `run`, if an argument or a result is an object of a declared class.
  PyObject* (*with_objects)(Call& call) = nullptr;
  // Runs a matched call: `compute` or `run_in_python`. It is null where `op->run` is all it takes.
  PyObject* (*execute)(Call& call) = nullptr;
  // Takes the place of the kernel within `compute`, if a result has a plan.
  void (*run_kernel)(Call& call) = nullptr;
  const char* python_module = nullptr;  // Of a kernel in Python, with its name there.
  const char* python_name = nullptr;
  const char* deprecation = nullptr;
  const char* result_name = nullptr;  // Of the named tuple, with its fields between spaces.
  const char* result_fields = nullptr;
  // These are set at run time.
  PyObject* result_class = nullptr;
  PyObject* python_kernel = nullptr;
  const void* extension_data = nullptr;
};

// Whether a kernel works on elements, or is in Python.
inline bool computes(const Binding& binding) {
  return binding.execute && (!(binding.flags & kFollowsNumPy) || binding.flags & kComputes);
}

PyObject* compute(Call& call);
PyObject* compute_like_numpy(Call& call);
PyObject* run_in_python(Call& call);
void run_with_plans(Call& call);
PyObject* run_with_objects(Call& call);
PyObject* run_with_loans(Call& call);

enum SignatureFlags : std::uint8_t {
  kHasSelf = 1,
  kVarargs = 2,
  kInPlace = 4,
  kHasShortcut = 8,  // Set on import.
};

// One overload. Its parameters are any `self`, the positional ones, and then the others.
struct Signature {
  Binding* binding;
  Parameter* first;
  std::uint8_t count;
  std::uint8_t positional;
  std::uint8_t flags = 0;
  const char* out_name = nullptr;  // Set if the last parameter is `out`.

  std::span<Parameter> parameters() const { return {first, count}; }
};

enum class Role : std::uint8_t {
  Function,
  Method,
  Operator,
  Property,
  Setter,
  Constructor,
  Static
};

struct Function {
  const char* name;
  Role role;
  Signature* first;
  std::size_t count;
  bool is_of_tensor = false;  // A member of the own Tensor, which takes no other kind of array.
  // Set for one of Python's operators. It says whether an operand that no overload takes gives
  // NotImplemented, rather than an error.
  bool (*declines)(const Function& function, PyObject* operand) = nullptr;

  std::span<Signature> signatures() const { return {first, count}; }
};

bool declines_operand(const Function& function, PyObject* operand);
inline bool declines_any(const Function&, PyObject*) { return true; }

}  // namespace opsmith::bind
