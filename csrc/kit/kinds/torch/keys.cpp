// Asking torch for a tensor's dispatch keys would double the time of a small call, so they are read
// from its TensorImpl. No layout is assumed: their place is found by negating a tensor and watching
// which word changes. If that fails, as while Python shuts down, only negation is asked about.
#include "keys.h"

#include "api.h"

namespace opsmith::bind {
namespace {

using Word = std::uint64_t;

// torch's own headers hold a TensorImpl to this size.
constexpr int kMostWords = 26;

struct Keys {
  int impl = -1;  // The word of a Python tensor that points to its TensorImpl.
  int keys = -1;
  Word negation = 0, unusual = 0;  // Both are 0 if the place is not known.
};

const Word* words_at(const void* address) { return static_cast<const Word*>(address); }

int find_word(const Word* words, int count, const Object& wanted) {
  const Word value = PyLong_AsUnsignedLongLong(wanted.get());
  for (int i = 0; i < count && !PyErr_Occurred(); ++i) {
    if (words[i] == value) return i;
  }
  throw PythonError();
}

// Those under which a tensor's memory is absent, or is not what the tensor means.
Word unusual_keys(const Object& native) {
  Word found = 0;
  for (const char* name : {"Python", "Functionalize", "FuncTorchBatched", "FuncTorchGradWrapper",
                           "ZeroTensor", "Negative", "Conjugate", "Meta"}) {
    const Object key(PyObject_CallMethod(native.get(), "_dispatch_key_parse", "s", name));
    const Object set = invoke(attribute(native.get(), "DispatchKeySet").get(), {key.get()});
    found |= PyLong_AsUnsignedLongLong(invoke(attribute(set.get(), "raw_repr").get(), {}).get());
  }
  return found;
}

// None of these calls passes through the dispatcher, so no mode or tracer sees them.
[[gnu::cold]] Keys find_keys() {
  if (!torch().empty_on_cpu) return {};
  try {
    const Object native = attribute(torch().module, "_C"), one = int_tuple(Shape{1});
    const Object probe =
        invoke(torch().empty_on_cpu.get(), {one.get(), one.get(), torch_dtype(DType::Float32)});
    const Object size =
        attribute(reinterpret_cast<PyObject*>(Py_TYPE(probe.get())), "__basicsize__");
    const int words = int(check(PyLong_AsLong(size.get())) / sizeof(Word));
    const int impl = find_word(words_at(probe.get()), words, attribute(probe.get(), "_cdata"));
    const Word* fields = words_at(reinterpret_cast<void*>(words_at(probe.get())[impl]));
    const Object set = invoke(attribute(native.get(), "_dispatch_keys").get(), {probe.get()});
    const int keys =
        find_word(fields, kMostWords, invoke(attribute(set.get(), "raw_repr").get(), {}));
    const Word before = fields[keys];
    invoke(attribute(native.get(), "_set_neg").get(), {probe.get(), Py_True});
    const Word mask = before ^ fields[keys];
    if (!std::has_single_bit(mask) || before & mask) return {};
    return {impl, keys, mask, unusual_keys(native) & ~before};
  } catch (const PythonError&) {
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)) throw;
    PyErr_Clear();
    return {};
  }
}

const Keys& keys() {
  static Kept<Keys> kept;
  return *kept.get([] { return new Keys(find_keys()); });
}

Word keys_of(PyObject* tensor, const Keys& place) {
  return words_at(reinterpret_cast<void*>(words_at(tensor)[place.impl]))[place.keys];
}

}  // namespace

bool is_lazy_negation(PyObject* tensor) {
  const Keys& place = keys();
  if (!place.negation) return is_true(invoke(torch().is_neg.get(), {tensor}));
  return keys_of(tensor, place) & place.negation;
}

bool is_plain_tensor(PyObject* tensor) {
  const Keys& place = keys();
  if (place.unusual ? keys_of(tensor, place) & place.unusual : is_lazy_negation(tensor))
    return false;
  return reinterpret_cast<PyObject*>(Py_TYPE(tensor)) == torch_tensor_class.get() ||
         !is_true(invoke(torch().has_torch_function.get(), {tensor}));
}

}  // namespace opsmith::bind
