#include "int.h"
#include "numbers.h"

namespace opsmith::bind {
namespace {

Match convert_int(Parse& parse, const Type&, PyObject* object, Value& value) {
  if (!PyLong_Check(object) && classify(object) != Number::Integer) return Match::No;
  value.tag = Value::Tag::Plain;
  return read_integer(parse, object, value.integer);
}

// CPython keeps these too, but behind a call that is a measurable part of a quick operator's time.
constexpr std::uint64_t kSmallInts = 256;
PyObject* small_ints[kSmallInts] = {};

[[gnu::noinline]] PyObject* make_int(std::int64_t value) {
  PyObject* object = Object(PyLong_FromLongLong(value)).release();
  if (kHasGil && static_cast<std::uint64_t>(value) < kSmallInts)
    small_ints[value] = Py_NewRef(object);
  return object;
}

PyObject* int_to_python(Call&, const Type&, const Value& value) {
  const std::int64_t number = value.integer;
  const bool is_at_hand = static_cast<std::uint64_t>(number) < kSmallInts && small_ints[number];
  return is_at_hand ? Py_NewRef(small_ints[number]) : make_int(number);
}

}  // namespace

constexpr Type int_type{
    .convert = convert_int, .to_python = int_to_python, .shortcut = Shortcut::Int};

}  // namespace opsmith::bind
