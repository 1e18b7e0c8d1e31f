// A `Tensor` that is only read, under NumPy's conventions. It takes what `numpy.typing.ArrayLike`
// does.
#include "../bind/imports.h"
#include "../kinds/numpy.h"
#include "sequences.h"
#include "tensor.h"

namespace opsmith::bind {
namespace {

Imported numpy_asanyarray("numpy", "asanyarray");

bool is_array_like(PyObject* object) {
  return PyFloat_Check(object) || PyLong_Check(object) || PyComplex_Check(object) ||
         is_sequence(object) || PyObject_CheckBuffer(object) ||
         PyObject_HasAttrString(reinterpret_cast<PyObject*>(Py_TYPE(object)), "__array__");
}

Match convert_tensor_like(Parse& parse, const Type& type, PyObject* object, Value& value) {
  if (!kind_of(object)) {
    if ((parse.kind && parse.kind != &numpy_kind) || !is_array_like(object)) return Match::No;
    // `asanyarray`, so that a masked array from `__array__` is refused like any other.
    object = parse.arena.keep(invoke(numpy_asanyarray.get(), {object}))->get();
  }
  return convert_tensor(parse, type, object, value);
}

}  // namespace

extern constexpr Type tensor_like_type{.convert = convert_tensor_like,
                                       .to_python = tensor_to_python};

}  // namespace opsmith::bind
