#include "data.h"

#include <algorithm>
#include <vector>

#include "../bind/arrays.h"
#include "../bind/buffer.h"
#include "../bind/imports.h"
#include "../bind/tensor_object.h"
#include "../core/layout.h"
#include "../core/promotion.h"
#include "../kinds/numpy.h"
#include "dlpack.h"
#include "nesting.h"

namespace opsmith::bind {
namespace {

bool offers(PyObject* object, const char* method) {
  return PyObject_HasAttrString(reinterpret_cast<PyObject*>(Py_TYPE(object)), method);
}

Tensor read_buffer(PyObject* object, bool* is_copy) {
  try {
    return borrow_buffer(object);
  } catch (const Error&) {
    return copy_buffer(object, is_copy);
  }
}

// As in NumPy, uint64 beside a signed integer is a float.
DType join(DType a, DType b) {
  if (a != DType::UInt64) std::swap(a, b);
  const bool is_signed =
      detail::category(b) == detail::Category::Integer && !detail::is_unsigned(b);
  return a == DType::UInt64 && is_signed ? DType::Float64 : rule::promote_pair(a, b);
}

class DataReader : public Nesting<DataReader> {
 public:
  DataReader(Parse& parse, bool only_positions) : Nesting(parse), only_positions_(only_positions) {}

  Match read(PyObject* object, Data& data) {
    const Match match = visit(object, 0);
    if (match != Match::Yes) return match;
    if (has_ints_) note(has_large_ints_ || dtype_ == DType::UInt64 ? DType::UInt64 : DType::Int64);
    if (only_positions_ && has_large_ints_) return refuse("does not fit in 64 bits");
    data.array = is_array_ ? parts_[0].array : nullptr;
    data.is_copy = is_copy_;
    data.shape = *parse_.arena.keep(shape_);
    data.dtype = dtype_.value_or(only_positions_ ? DType::Int64 : rule::default_dtype());
    data.parts = *parse_.arena.keep(std::move(parts_));
    data.numbers = *parse_.arena.keep(std::move(numbers_));
    return match;
  }

  Match visit(PyObject* object, std::size_t depth) {
    if (PyList_CheckExact(object) || PyTuple_CheckExact(object)) return sequence(object, depth);
    if (PyFloat_CheckExact(object) || PyLong_Check(object)) return number(object, depth);
    // NumPy's str is one of its scalars too.
    if (PyUnicode_Check(object)) return sequence(object, depth);
    if (numpy_scalar_class.has_instance(object) || PyFloat_Check(object) ||
        PyComplex_Check(object)) {
      return number(object, depth);
    }
    if (ndarray_class.has_instance(object)) return array(read_ndarray(object, &is_copy_), depth);
    if (is_own_tensor(object)) return array(detail::as_dense(tensor_of(object)), depth);
    if (!only_positions_) {
      if (offers(object, "__dlpack__")) return array(borrow_any(object), depth);
      if (PyObject_CheckBuffer(object)) return array(read_buffer(object, &is_copy_), depth);
      if (offers(object, "__array__")) {
        const Object converted(PyObject_CallMethod(object, "__array__", nullptr));
        if (!ndarray_class.has_instance(converted.get()))
          return refuse("has an __array__ that gives none");
        return array(read_ndarray(converted.get(), &is_copy_), depth);
      }
    }
    return is_sequence(object) ? sequence(object, depth) : decline(object);
  }

 private:
  Match number(PyObject* object, std::size_t depth) {
    Scalar value;
    Match match = convert_number(parse_, object, value);
    const bool is_huge = match == Match::BadValue;
    if (is_huge && !only_positions_) match = read_as_float(object, value);
    if (match == Match::BadValue) return match;
    if (match == Match::No) return refuse_numpy_scalar(object);
    if (only_positions_ && !rule::is_exact(value.dtype())) return decline(object);
    if (depth != shape_.size()) return ragged();
    if (!is_shape_known_) numbers_.reserve(std::min(fix_shape(), kMostReserved));
    if (is_huge) {
      note(DType::Float64);
    } else if (PyLong_Check(object) && !PyBool_Check(object)) {
      has_ints_ = true;
      has_large_ints_ = has_large_ints_ || value.dtype() == DType::UInt64;
    } else if (Py_TYPE(object) != noted_class_) {
      noted_class_ =
          PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_HEAPTYPE) ? nullptr : Py_TYPE(object);
      note(numpy_scalar_class.has_instance(object) ? borrow_buffer(object).dtype()
                                                   : rule::natural(value.dtype()));
    }
    numbers_.push_back(value);
    ++count_;
    return Match::Yes;
  }

  Match array(Tensor tensor, std::size_t depth) {
    if (!is_shape_known_) {
      shape_.append(tensor.shape());
      fix_shape();
    }
    if (depth > shape_.size() || !detail::equal(Ints(shape_).subspan(depth), tensor.shape())) {
      return ragged();
    }
    is_array_ = depth == 0;
    note(tensor.dtype());
    const Tensor* kept = parse_.arena.keep(std::move(tensor));
    parse_.arena.make<detail::Lease>(detail::impl(*kept).storage, false);
    parse_.watch(*kept);
    parts_.push_back({count_, kept});
    count_ += kept->numel();
    return Match::Yes;
  }

  void note(DType dtype) { dtype_ = dtype_ ? join(*dtype_, dtype) : dtype; }

  // Its buffer would pass for plain bytes.
  Match refuse_numpy_scalar(PyObject* object) {
    if (only_positions_) return decline(object);
    OPSMITH_RAISE(Value, "the dtype of a ", type_name(Py_TYPE(object)), " is not supported");
  }

  static constexpr std::int64_t kMostReserved = std::int64_t{1} << 40;

  const bool only_positions_;
  bool is_array_ = false, is_copy_ = false, has_ints_ = false, has_large_ints_ = false;
  std::optional<DType> dtype_;
  const PyTypeObject* noted_class_ = nullptr;
  std::int64_t count_ = 0;
  std::vector<Data::Part> parts_;
  std::vector<Scalar> numbers_;
};

Match convert_data(Parse& parse, const Type&, PyObject* object, Value& value) {
  Data* data = parse.arena.keep(Data());
  const Match match = read_data(parse, object, false, *data);
  value.tag = Value::Tag::Array;
  value.array = {is_own_tensor(object) ? object : nullptr, data->array, data};
  return match;
}

PyObject* data_to_python(Call& call, const Type&, const Value& value) {
  if (value.array.owner) return Py_NewRef(object_of(value));
  Tensor copy = to_tensor(*value.array.data, value.array.data->dtype);
  return call.kind->wrap(std::move(copy), nullptr, nullptr).release();
}

}  // namespace

Match read_data(Parse& parse, PyObject* object, bool only_positions, Data& data) {
  return DataReader(parse, only_positions).read(object, data);
}

extern constexpr Type data_type{.convert = convert_data, .to_python = data_to_python};

}  // namespace opsmith::bind

namespace opsmith {

Tensor to_tensor(const Data& data, DType dtype) {
  const Tensor tensor = Tensor::empty(data.shape, dtype);
  const Scalar* next = data.numbers.data();
  std::int64_t done = 0;
  const auto fill_until = [&](std::int64_t end) {
    for (std::int64_t i = 0; i < end - done; ++i) {
      OPSMITH_CHECK(detail::fits(next[i], dtype), "element ", done + i,
                    next[i].is_complex() ? " is complex, and" : "", " does not fit in ", dtype);
    }
    char* target = detail::impl(tensor).data() + done * itemsize(dtype);
    detail::store(dtype, target, itemsize(dtype), end - done, next);
    next += end - done;
  };
  for (const auto& [offset, array] : data.parts) {
    fill_until(offset);
    copy(tensor.as_strided(array->shape(), tensor.strides().last(array->ndim()), offset), *array);
    done = offset + array->numel();
  }
  fill_until(tensor.numel());
  return tensor;
}

}  // namespace opsmith
