// `is_neg` releases the GIL, and so takes a tenth of a small call. The bit that it reads is among
// the dispatch keys of the TensorImpl. No layout is assumed: the place of those keys is found by
// negating a tensor and watching which word changes. If that fails, `is_neg` serves.
#include "negation.h"

#include "api.h"

namespace opsmith::bind {
namespace {

using Word = std::uint64_t;

// torch's own headers hold a TensorImpl to this size.
constexpr int kMostWords = 26;

struct NegationBit {
  int impl = -1;  // The word of a Python tensor that points to its TensorImpl.
  int keys = -1;
  Word mask = 0;  // 0 if it is not known.
};

const Word* words_at(const void* address) { return static_cast<const Word*>(address); }

int find_word(const Word* words, int count, const Object& wanted) {
  const Word value = PyLong_AsUnsignedLongLong(wanted.get());
  for (int i = 0; i < count && !PyErr_Occurred(); ++i) {
    if (words[i] == value) return i;
  }
  throw PythonError();
}

// None of these calls passes through the dispatcher, so no mode or tracer sees them.
[[gnu::cold]] NegationBit find_negation_bit() {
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
    return {impl, keys, std::has_single_bit(mask) && !(before & mask) ? mask : 0};
  } catch (const PythonError&) {
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)) throw;
    PyErr_Clear();
    return {};
  }
}

}  // namespace

bool is_lazy_negation(PyObject* tensor) {
  static Kept<NegationBit> kept;
  const NegationBit& bit = *kept.get([] { return new NegationBit(find_negation_bit()); });
  if (!bit.mask) return is_true(invoke(torch().is_neg.get(), {tensor}));
  return words_at(reinterpret_cast<void*>(words_at(tensor)[bit.impl]))[bit.keys] & bit.mask;
}

}  // namespace opsmith::bind
