// A few operators for four dtypes, written to be read and not to be quick.
#include "kernels.h"

#include <cmath>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

namespace hostnpu {
namespace {

using Index = std::vector<std::int64_t>;
using Work = std::function<void()>;

// Calls `function(T())` with the dtype's element type.
template <class Function>
auto with_type(int dtype, Function function) {
  // clang-format off
  switch (dtype) {
    case OPSMITH_BOOL: return function(bool());
    case OPSMITH_INT64: return function(std::int64_t());
    case OPSMITH_FLOAT32: return function(float());
    case OPSMITH_FLOAT64: return function(double());
  }
  // clang-format on
  throw Refusal{OPSMITH_NOT_IMPLEMENTED_ERROR, "an npu has only bool, int64, float32 and float64"};
}

// A tensor's description, and its element if that is in the CPU's memory.
class Array {
 public:
  explicit Array(const OpsmithValue& value) {
    const OpsmithTensor& tensor = value.as.tensor;
    shape.assign(tensor.shape, tensor.shape + tensor.ndim);
    strides_.assign(tensor.strides, tensor.strides + tensor.ndim);
    dtype = tensor.dtype;
    data_ = tensor.data;
    const std::size_t size = with_type(dtype, [](auto zero) { return sizeof zero; });
    if (tensor.where == OPSMITH_ON_DEVICE) return;
    element_ = std::make_shared<double>();
    data_ = std::memcpy(element_.get(), tensor.data, size);
  }

  // An index may have more dimensions in front, and any value where the length is 1.
  template <class T>
  T get(const Index& index) const {
    return with_type(dtype, [&]<class Own>(Own) {
      return static_cast<T>(static_cast<Own*>(data_)[offset(index)]);
    });
  }

  template <class T>
  void set(const Index& index, T value) const {
    with_type(dtype, [&]<class Own>(Own) {
      static_cast<Own*>(data_)[offset(index)] = static_cast<Own>(value);
    });
  }

  Index shape;
  int dtype;

 private:
  std::int64_t offset(const Index& index) const {
    std::int64_t offset = 0;
    for (std::size_t dim = 0; dim < shape.size(); ++dim) {
      if (shape[dim] > 1) offset += index[index.size() - shape.size() + dim] * strides_[dim];
    }
    return offset;
  }

  Index strides_;
  void* data_;
  std::shared_ptr<double> element_;
};

template <class Function>
void for_each_index(const Index& shape, Function function) {
  std::int64_t count = 1;
  for (const std::int64_t size : shape) count *= size;
  for (Index index(shape.size()); count > 0; --count) {
    function(index);
    for (std::size_t dim = shape.size(); dim-- > 0 && ++index[dim] == shape[dim];) index[dim] = 0;
  }
}

// The output is the call's last value, and the group's dtype is the one to compute in.
template <class Function>
Work binary(const OpsmithCall& call, Function function) {
  const Array a(call.values[0]), b(call.values[1]), result(call.values[call.value_count - 1]);
  return with_type(call.dtypes[0], [&]<class T>(T) -> Work {
    return [=] {
      for_each_index(result.shape, [&](const Index& at) {
        result.set(at, function(a.get<T>(at), b.get<T>(at)));
      });
    };
  });
}

template <class Function>
Work convert(const Array& result, const Array& x, Function function) {
  return with_type(result.dtype, [&]<class T>(T) -> Work {
    return [=] {
      for_each_index(result.shape,
                     [&](const Index& at) { result.set(at, function(x.get<T>(at))); });
    };
  });
}

Work add(const OpsmithCall& call, int sign) {
  const OpsmithValue& alpha = call.values[2];
  if (alpha.kind != OPSMITH_INTEGER)
    throw Refusal{OPSMITH_NOT_IMPLEMENTED_ERROR, "on an npu, 'alpha' must be an int"};
  return binary(
      call, [factor = sign * alpha.as.integer]<class T>(T a, T b) { return T(a + T(factor) * b); });
}

// sum(self, dim, keepdim, dtype)
Work sum(const OpsmithCall& call) {
  const Array x(call.values[0]), result(call.values[4]);
  const OpsmithValue& dims = call.values[1];
  const std::size_t ndim = x.shape.size(),
                    named = dims.kind == OPSMITH_LIST ? dims.as.list.count : 0;
  std::vector<bool> is_reduced(ndim, named == 0);
  for (std::size_t i = 0; i < named && ndim > 0; ++i)
    is_reduced[(dims.as.list.items[i].as.integer + ndim) % ndim] = true;
  const bool keepdim = call.values[2].as.integer;
  return with_type(result.dtype, [&]<class T>(T) -> Work {
    return [=] {
      for_each_index(result.shape, [&](const Index& at) { result.set(at, 0); });
      for_each_index(x.shape, [&](const Index& at) {
        Index kept;
        for (std::size_t dim = 0; dim < ndim; ++dim) {
          if (keepdim || !is_reduced[dim]) kept.push_back(at[dim]);
        }
        result.set(kept, result.get<T>(kept) + x.get<T>(at));
      });
    };
  });
}

}  // namespace

Work prepare(const OpsmithCall& call) {
  const std::string_view name = call.name;
  const auto array = [&](int index) { return Array(call.values[index]); };
  if (name == "copy_") return convert(array(0), array(1), [](auto x) { return x; });
  if (name == "neg") return convert(array(1), array(0), [](auto x) { return -x; });
  if (name == "exp") return convert(array(1), array(0), [](auto x) { return std::exp(x); });
  if (name == "add" || name == "sub") return add(call, name == "add" ? 1 : -1);
  if (name == "mul") return binary(call, [](auto a, auto b) { return a * b; });
  if (name == "div") return binary(call, [](auto a, auto b) { return a / b; });
  if (name == "eq") return binary(call, [](auto a, auto b) { return a == b; });
  if (name == "lt") return binary(call, [](auto a, auto b) { return a < b; });
  if (name == "sum") return sum(call);
  throw Refusal{OPSMITH_NOT_IMPLEMENTED_ERROR, std::string(name) + " has no kernel for npu"};
}

}  // namespace hostnpu
