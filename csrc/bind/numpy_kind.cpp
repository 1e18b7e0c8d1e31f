// NumPy's arrays, through the buffer protocol.
#include "arrays.h"
#include "buffer.h"

namespace opsmith::bind {
namespace {

bool is_ndarray(PyObject* object) {
  static Name numpy = "numpy";
  static PyTypeObject* ndarray = nullptr;
  if (!ndarray) ndarray = imported_type(numpy, "ndarray");
  return ndarray && PyObject_TypeCheck(object, ndarray);
}

void check_numpy_has(DType dtype) {
  OPSMITH_CHECK(dtype != DType::BFloat16, "NumPy has no bfloat16");
}

Tensor borrow_ndarray(PyObject* object, Use) {
  if (Py_TYPE(object)->tp_flags & Py_TPFLAGS_HEAPTYPE) {
    static Name masked_module = "numpy.ma";
    static PyTypeObject* masked = nullptr;
    if (!masked) masked = imported_type(masked_module, "MaskedArray");
    OPSMITH_CHECK(!masked || !PyObject_TypeCheck(object, masked),
                  "a masked array would lose its mask; pass its .filled() or its .data");
  }
  return borrow_buffer(object);
}

Array allocate_ndarray(Ints shape, DType dtype) {
  static PyObject* empty = nullptr;
  static PyObject* descriptions[detail::kDTypeCount] = {};
  PyObject*& description = descriptions[static_cast<int>(dtype)];
  if (!description) {
    check_numpy_has(dtype);
    if (!empty) empty = import_attribute("numpy", "empty").release();
    const Object text(PyUnicode_FromString(name(dtype)));
    description = invoke(import_attribute("numpy", "dtype").get(), {text.get()}).release();
  }
  Object array = invoke(empty, {int_tuple(shape).get(), description});
  Tensor tensor = borrow_new_buffer(array.get(), shape, dtype);
  return {std::move(array), std::move(tensor)};
}

}  // namespace

Object to_numpy(const Tensor& tensor) {
  static PyObject* asarray = nullptr;
  if (!asarray) asarray = import_attribute("numpy", "asarray").release();
  check_numpy_has(tensor.dtype());
  return invoke(asarray, {wrap_tensor(tensor).get()});
}

const ArrayKind numpy_kind{
    .name = "numpy.ndarray",
    .flag = Arrays::NumPy,
    .holds = is_ndarray,
    .borrow = borrow_ndarray,
    .allocate = allocate_ndarray,
    .wrap = [](const Tensor& tensor, PyObject*, const Tensor*) { return to_numpy(tensor); },
};

}  // namespace opsmith::bind
