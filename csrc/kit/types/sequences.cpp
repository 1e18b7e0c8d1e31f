// A sequence is copied to a tuple first, so that code which runs during the call cannot change it
// under the parser.
#include "sequences.h"
#include "../bind/imports.h"
#include "../bind/module.h"
#include "../bind/package.h"
#include "containers.h"

namespace opsmith::bind {
namespace {

constexpr Py_ssize_t kLongestList = 1 << 24;

Imported sequence_class("collections.abc", "Sequence", /*is_needed=*/true);
PackageClass sequence_of_sizes("Size");

// Whether the class alone tells a checker that the items are ints, even where there are none.
bool is_sequence_of_ints(PyObject* object) {
  return PyRange_Check(object) || PyBytes_Check(object) || PyByteArray_Check(object) ||
         (library().has_classes && Py_IS_TYPE(object, sequence_of_sizes.get()));
}

Match convert_snapshot(Parse& parse, const Type& type, PyObject* object, Value& value) {
  const Py_ssize_t length = PyObject_Length(object);
  if (length < 0 && !PyErr_ExceptionMatches(PyExc_OverflowError)) throw PythonError();
  if (length < 0 || length > kLongestList) {
    PyErr_Clear();
    parse.complaint = "has more than 16,777,216 items";
    return Match::BadValue;
  }
  if (!PyTuple_CheckExact(object))
    object = parse.arena.keep(Object(PySequence_Tuple(object)))->get();
  return convert_items(parse, *type.element, object, value);
}

}  // namespace

bool is_sequence(PyObject* object) {
  if (PyList_Check(object) || PyTuple_Check(object)) return true;
  if (!PySequence_Check(object)) return false;
  return check(PyObject_IsInstance(object, sequence_class.get()));
}

Match convert_items(Parse& parse, const Type& element, PyObject* tuple, Value& value) {
  const std::size_t count = tuple_size(tuple);
  Value* values = parse.arena.reserve<Value>(count);
  value = Value(values, count);
  Match worst = Match::Yes;
  for (std::size_t i = 0; i < count; ++i) {
    PyObject* item = tuple_item(tuple, i);
    const Match match = element.convert(parse, element, item, values[i]);
    if (match == Match::No) {
      if (!parse.culprit) parse.culprit = item;
      return match;
    }
    if (match > worst) worst = match;
  }
  return worst;
}

Match convert_sequence(Parse& parse, const Type& type, PyObject* object, Value& value) {
  if (PyUnicode_Check(object) || !is_sequence(object)) return Match::No;
  if (type.element->shortcut != Shortcut::Int && is_sequence_of_ints(object)) {
    const Object sample(PyLong_FromLong(0));
    if (type.element->convert(parse, *type.element, sample.get(), value) == Match::No) {
      return Match::No;
    }
  }
  return convert_snapshot(parse, type, object, value);
}

Match convert_repeated(Parse& parse, const Type& type, PyObject* object, Value& value) {
  Value one;
  const Match match = type.element->convert(parse, *type.element, object, one);
  if (match == Match::No) return convert_sequence(parse, type, object, value);
  Value* values = parse.arena.reserve<Value>(type.size);
  for (std::size_t i = 0; i < type.size; ++i) values[i] = one;
  value = Value(values, type.size);
  return match;
}

Match convert_list_or_tuple(Parse& parse, const Type& type, PyObject* object, Value& value) {
  if (!(PyList_Check(object) || PyTuple_Check(object)) || is_sequence_of_ints(object)) {
    return Match::No;
  }
  return convert_snapshot(parse, type, object, value);
}

Match convert_tuple(Parse& parse, const Type& type, PyObject* object, Value& value) {
  if (!PyTuple_Check(object) || std::size_t(tuple_size(object)) != type.size) return Match::No;
  return convert_items(parse, *type.element, object, value);
}

}  // namespace opsmith::bind
