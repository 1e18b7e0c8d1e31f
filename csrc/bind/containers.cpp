// Converters for optionals and sequences. A sequence is copied to a tuple first, so that code
// which runs during the call cannot change it under the parser.
#include "call.h"
#include "convert.h"
#include "imports.h"
#include "module.h"
#include "nesting.h"
#include "python.h"

namespace opsmith::bind {
namespace {

constexpr Py_ssize_t kLongestList = 1 << 24;

std::span<PyObject* const> items_of(PyObject* tuple) {
  return {&PyTuple_GET_ITEM(tuple, 0), static_cast<std::size_t>(PyTuple_GET_SIZE(tuple))};
}

// Whether the class alone tells a checker that the items are ints, even where there are none.
bool is_sequence_of_ints(PyObject* object) {
  return PyRange_Check(object) || PyBytes_Check(object) || PyByteArray_Check(object) ||
         Py_IS_TYPE(object, classes().size);
}

Match convert_snapshot(Call& call, const Type& type, PyObject* object, Value& value) {
  const Py_ssize_t length = PyObject_Length(object);
  if (length < 0 && !PyErr_ExceptionMatches(PyExc_OverflowError)) throw PythonError();
  if (length < 0 || length > kLongestList) {
    PyErr_Clear();
    call.complaint = "has more than 16,777,216 items";
    return Match::BadValue;
  }
  if (!PyTuple_CheckExact(object))
    object = call.arena.keep(Object(PySequence_Tuple(object)))->get();
  return convert_items(call, *type.element, items_of(object), value);
}

Match convert_size(Call& call, const Type&, PyObject* object, Value& value) {
  if (!PyObject_TypeCheck(object, classes().size)) return Match::No;
  return convert_items(call, int_type, items_of(object), value);
}

class NestedReader : public Nesting<NestedReader> {
 public:
  explicit NestedReader(Call& call) : Nesting(call) {}

  Match read(PyObject* object, Value& value) {
    if (!is_sequence(object)) return Match::No;
    const Match match = visit(object, 0);
    const Ints shape = *call_.arena.keep(shape_);
    value.tag = Value::Tag::Plain;
    value.nested = call_.arena.keep(Nested{shape, {numbers_, count_}});
    return match;
  }

  Match visit(PyObject* object, std::size_t depth) {
    Scalar number;
    Match match = convert_number(call_, object, number);
    if (match == Match::BadValue) match = read_as_float(object, number);
    if (match == Match::No) return is_sequence(object) ? sequence(object, depth) : decline(object);
    if (match != Match::Yes) return match;
    if (depth != shape_.size()) return ragged();
    if (!is_shape_known_) numbers_ = call_.arena.reserve<Scalar>(fix_shape());
    numbers_[count_++] = number;
    return match;
  }

 private:
  Scalar* numbers_ = nullptr;
  std::size_t count_ = 0;
};

Match convert_nested(Call& call, const Type&, PyObject* object, Value& value) {
  return NestedReader(call).read(object, value);
}

}  // namespace

bool is_sequence(PyObject* object) {
  if (PyList_Check(object) || PyTuple_Check(object)) return true;
  if (!PySequence_Check(object)) return false;
  return check(PyObject_IsInstance(object, sequence_class.get()));
}

Match convert_items(Call& call, const Type& element, std::span<PyObject* const> items,
                    Value& value) {
  Value* values = call.arena.reserve<Value>(items.size());
  value = Value(values, items.size());
  Match worst = Match::Yes;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Match match = element.convert(call, element, items[i], values[i]);
    if (match == Match::No) {
      if (!call.culprit) call.culprit = items[i];
      return match;
    }
    if (match > worst) worst = match;
  }
  return worst;
}

Match convert_optional(Call& call, const Type& type, PyObject* object, Value& value) {
  if (object != Py_None) return type.element->convert(call, *type.element, object, value);
  value.tag = Value::Tag::None;
  return Match::Yes;
}

Match convert_sequence(Call& call, const Type& type, PyObject* object, Value& value) {
  if (PyUnicode_Check(object) || !is_sequence(object)) return Match::No;
  if (type.element != &int_type && is_sequence_of_ints(object)) {
    const Object sample(PyLong_FromLong(0));
    if (type.element->convert(call, *type.element, sample.get(), value) == Match::No) {
      return Match::No;
    }
  }
  return convert_snapshot(call, type, object, value);
}

Match convert_repeated_int(Call& call, const Type& type, PyObject* object, Value& value) {
  Value one;
  const Match match = int_type.convert(call, int_type, object, one);
  if (match == Match::No) return convert_sequence(call, type, object, value);
  Value* values = call.arena.reserve<Value>(type.size);
  for (std::size_t i = 0; i < type.size; ++i) values[i] = one;
  value = Value(values, type.size);
  return match;
}

Match convert_list_or_tuple(Call& call, const Type& type, PyObject* object, Value& value) {
  if (!(PyList_Check(object) || PyTuple_Check(object)) || is_sequence_of_ints(object)) {
    return Match::No;
  }
  return convert_snapshot(call, type, object, value);
}

Match convert_tuple(Call& call, const Type& type, PyObject* object, Value& value) {
  if (!PyTuple_Check(object) || items_of(object).size() != type.size) return Match::No;
  return convert_items(call, *type.element, items_of(object), value);
}

const Type size_type{convert_size};
const Type nested_type{convert_nested};

}  // namespace opsmith::bind
