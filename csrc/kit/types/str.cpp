#include "str.h"

namespace opsmith::bind {
namespace {

Match convert_str(Parse& parse, const Type&, PyObject* object, Value& value) {
  if (!PyUnicode_Check(object)) return Match::No;
  Py_ssize_t size;
  const char* text = PyUnicode_AsUTF8AndSize(object, &size);
  if (!text) return bad_value(parse, "cannot be encoded as UTF-8");
  value = std::string_view(text, size);
  return Match::Yes;
}

PyObject* str_to_python(Call&, const Type&, const Value& value) {
  return Object(PyUnicode_FromStringAndSize(value.text.data(), value.text.size())).release();
}

}  // namespace

Match bad_value(Parse& parse, const char* complaint) {
  if (!PyErr_ExceptionMatches(PyExc_ValueError)) throw PythonError();
  PyErr_Clear();
  parse.complaint = complaint;
  return Match::BadValue;
}

constexpr Type str_type{.convert = convert_str, .to_python = str_to_python, .is_text = true};

}  // namespace opsmith::bind
