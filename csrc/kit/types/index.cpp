// The converter of `Index`: what stands between the brackets of `t[...]`.
#include "../bind/arrays.h"
#include "../bind/tensor_object.h"
#include "../core/layout.h"
#include "../core/promotion.h"
#include "data.h"
#include "int.h"

namespace opsmith::bind {
namespace {

using Kind = Subscript::Kind;

// A bound of a slice, which keeps `bound` for None. One that is too large is clipped, as by a list.
bool read_bound(PyObject* object, std::int64_t& bound) {
  if (object == Py_None) return true;
  if (is_own_tensor(object)) {
    if (tensor_of(object).numel() != 1 || !rule::is_exact(tensor_of(object).dtype())) return false;
    const Tensor tensor = detail::on_cpu(detail::as_dense(tensor_of(object)));
    Scalar value;
    detail::load(tensor.dtype(), detail::impl(tensor).data(), 0, 1, &value);
    bound = value.dtype() == DType::UInt64 ? INT64_MAX : value.to<std::int64_t>();
    return true;
  }
  bound = PyNumber_AsSsize_t(object, nullptr);
  if (bound != -1 || !PyErr_Occurred()) return true;
  if (!PyErr_ExceptionMatches(PyExc_TypeError)) throw PythonError();
  PyErr_Clear();
  return false;
}

struct SliceBounds {
  PyObject *start, *stop, *step;
};

// The slice keeps them alive.
SliceBounds bounds_of(PyObject* slice) {
#ifdef Py_LIMITED_API
  return {attribute(slice, "start").get(), attribute(slice, "stop").get(),
          attribute(slice, "step").get()};
#else
  const auto* fields = reinterpret_cast<PySliceObject*>(slice);
  return {fields->start, fields->stop, fields->step};
#endif
}

Match convert_slice(Parse& parse, SliceBounds slice, Subscript& item) {
  item = {Kind::Slice, 0, 0, 1};
  const bool has_step = read_bound(slice.step, item.step);
  if (item.step == INT64_MIN) item.step = -INT64_MAX;
  item.start = item.step < 0 ? INT64_MAX : 0;
  item.stop = item.step < 0 ? INT64_MIN : INT64_MAX;
  // A checker lets a slice hold anything, so a wrong bound is no TypeError.
  if (has_step && item.step != 0 && read_bound(slice.start, item.start) &&
      read_bound(slice.stop, item.stop)) {
    return Match::Yes;
  }
  parse.complaint =
      item.step
          ? "has a slice that holds other things than ints, None and integer tensors of one element"
          : "has a slice with the step 0";
  return Match::BadValue;
}

Match convert_subscript(Parse& parse, PyObject* object, Subscript& item) {
  if (object == Py_None || object == Py_Ellipsis) {
    item = {object == Py_None ? Kind::NewAxis : Kind::Ellipsis};
    return Match::Yes;
  }
  if (PySlice_Check(object)) return convert_slice(parse, bounds_of(object), item);
  if (Value value; !PyBool_Check(object)) {
    const Match match = int_type.convert(parse, int_type, object, value);
    OPSMITH_CHECK_INDEX(match != Match::BadValue, "the index does not fit in 64 bits");
    if (match == Match::Yes) {
      item = {Kind::Integer, value.integer};
      return match;
    }
  }
  Data data;
  const Match match = read_data(parse, object, true, data);
  if (match != Match::Yes) return match;
  item = {.kind = Kind::Array,
          .array = data.array ? data.array : parse.arena.keep(to_tensor(data, data.dtype))};
  return match;
}

Match convert_index(Parse& parse, const Type&, PyObject* object, Value& value) {
  const bool is_tuple = PyTuple_Check(object);
  const std::size_t count = is_tuple ? tuple_size(object) : 1;
  Subscript* items = parse.arena.reserve<Subscript>(count);
  value = Value::pointing_to(parse.arena.keep(Index(items, count)));
  for (std::size_t i = 0; i < count; ++i) {
    PyObject* item = is_tuple ? tuple_item(object, i) : object;
    const Match match = convert_subscript(parse, item, *::new (items + i) Subscript());
    if (match != Match::Yes) return match;
  }
  return Match::Yes;
}

// An array is copied, since nothing says when a list or an ndarray changes.
Object subscript_object(Call& call, const Subscript& item) {
  const auto integer = [](std::int64_t value) { return Object(PyLong_FromLongLong(value)); };
  switch (item.kind) {
    case Kind::Integer:
      return integer(item.start);
    case Kind::Slice:
      return Object(PySlice_New(integer(item.start).get(), integer(item.stop).get(),
                                integer(item.step).get()));
    case Kind::Ellipsis:
      return Object::borrow(Py_Ellipsis);
    case Kind::NewAxis:
      return Object::borrow(Py_None);
    default:
      const Tensor& array = *item.array;
      Tensor clone = detail::empty_at(detail::place_of(array), array.shape(), {}, array.dtype());
      copy(clone, array);
      return call.kind->wrap(std::move(clone), nullptr, nullptr);
  }
}

PyObject* index_to_python(Call& call, const Type&, const Value& value) {
  const Index index = value.object<Index>();
  return make_tuple(index.size(), [&](std::size_t i) { return subscript_object(call, index[i]); })
      .release();
}

}  // namespace

extern constexpr Type index_type{
    .convert = convert_index, .to_python = index_to_python, .gives_none_a_meaning = true};

}  // namespace opsmith::bind
