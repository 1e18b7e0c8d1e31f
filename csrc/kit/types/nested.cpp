// `Nested`: sequences of numbers, to any depth.
#include "../core/layout.h"
#include "nesting.h"

namespace opsmith::bind {
namespace {

class NestedReader : public Nesting<NestedReader> {
 public:
  explicit NestedReader(Parse& parse) : Nesting(parse) {}

  Match read(PyObject* object, Value& value) {
    if (!is_sequence(object)) return Match::No;
    const Match match = visit(object, 0);
    const Ints shape = *parse_.arena.keep(shape_);
    value = Value::pointing_to(parse_.arena.keep(Nested{shape, {numbers_, count_}}));
    return match;
  }

  Match visit(PyObject* object, std::size_t depth) {
    Scalar number;
    Match match = convert_number(parse_, object, number);
    if (match == Match::BadValue) match = read_as_float(object, number);
    if (match == Match::No) return is_sequence(object) ? sequence(object, depth) : decline(object);
    if (match != Match::Yes) return match;
    if (depth != shape_.size()) return ragged();
    if (!is_shape_known_) numbers_ = parse_.arena.reserve<Scalar>(fix_shape());
    numbers_[count_++] = number;
    return match;
  }

 private:
  Scalar* numbers_ = nullptr;
  std::size_t count_ = 0;
};

Match convert_nested(Parse& parse, const Type&, PyObject* object, Value& value) {
  return NestedReader(parse).read(object, value);
}

Object nested_list(const Tensor& tensor, const char* data, std::int64_t dim) {
  if (dim == tensor.ndim()) {
    Scalar value;
    detail::load(tensor.dtype(), data, 0, 1, &value);
    return number_object(value);
  }
  check(PyErr_CheckSignals());
  const std::int64_t step = tensor.numel() ? tensor.stride(dim) * itemsize(tensor.dtype()) : 0;
  Object list(PyList_New(tensor.size(dim)));
  for (std::int64_t i = 0; i < tensor.size(dim); ++i) {
    fill_list(list.get(), i, nested_list(tensor, data + i * step, dim + 1).release());
  }
  return list;
}

PyObject* nested_to_python(Call&, const Type&, const Value& value) {
  const Tensor tensor = detail::on_cpu(value.object<AsNested>().tensor);
  const detail::Lease lease(detail::impl(tensor).storage, false);
  return nested_list(tensor, detail::impl(tensor).data(), 0).release();
}

}  // namespace

extern constexpr Type nested_type{.convert = convert_nested, .to_python = nested_to_python};

}  // namespace opsmith::bind
