// The types and the parts of the kernel API that kernels.cpp leaves out.
#include <new>
#include <stdexcept>

#include "kernels.h"

namespace frozen {

using namespace opsmith;
using std::int64_t;

AsNested from_nested(Nested x) {
  const Tensor result = Tensor::empty(x.shape, DType::Float64);
  const Row<double> row(result.view<double>().data(), result.numel(), 1);
  OPSMITH_CHECK(row.is_contiguous(), "the row has gaps");
  for (int64_t i = 0; i < row.size(); ++i) row[i] = x.values[i].to<double>();
  return AsNested{result};
}

AsNumPy from_data(Data x) {
  OPSMITH_CHECK(!x.array || x.array->ndim() == std::ssize(x.shape), "the shapes differ");
  return AsNumPy{to_tensor(x, x.dtype)};
}

AsNumPy from_buffer(Bytes x) { return AsNumPy{*x.tensor}; }

AsDLPack from_array(const Tensor& x) { return AsDLPack{x}; }

Shape from_producer(const Tensor& x) { return Shape(x.shape()); }

Scalar halved(Scalar x) { return x.is_floating_point() ? Scalar(x.to<double>() / 2) : x; }

std::tuple<std::optional<double>, std::string, bool> first_of(std::span<const double> x,
                                                              std::string_view y,
                                                              std::optional<bool> z) {
  return {x.empty() ? std::nullopt : std::optional(x[0]), std::string(y), z.value_or(true)};
}

std::tuple<Device, Layout, MemoryFormat> placed(Device device, Layout layout, MemoryFormat format) {
  return {Device{device.type, device.index}, layout, format};
}

Shape counted_shape(std::span<const Tensor>, const Tensor&, Ints z) { return Shape(z); }

DType counted_dtype(std::span<const Tensor> x, const Tensor&, Ints) { return x[0].dtype(); }

Shape counted_strides(std::span<const Tensor>, const Tensor&, Ints z) { return Shape{1, z[0]}; }

void counted(std::span<const Tensor> x, const Tensor& y, Ints, const Tensor& result) {
  fill(result, std::ssize(x) + y.ndim());
}

Tensor ones(const Shape& x) {
  OPSMITH_CHECK(x.size() == 1, "not a row: ", Ints(x));
  const Tensor result = Tensor::empty(Shape{x[0]}, Shape{1}, DType::Float16);
  const View<Float16> view = result.view<Float16>();
  OPSMITH_CHECK(view.strides()[0] == view.stride(-1) && result.is_contiguous(), "it has gaps");
  for (int64_t i = 0; i < view.numel(); ++i) view(i) = Float16(float(BFloat16(1.0f)));
  return result;
}

void fail(int64_t x) {
  if (x == 0) OPSMITH_RAISE(Value, "0");
  if (x == 1) OPSMITH_RAISE(Index, "1");
  if (x == 2) OPSMITH_RAISE(Runtime, "2");
  if (x == 3) OPSMITH_RAISE(Buffer, "3");
  if (x == 4) OPSMITH_RAISE(Memory, "4");
  if (x == 5) throw std::invalid_argument("5");
  if (x == 6) throw std::out_of_range("6");
  if (x == 7) throw std::bad_alloc();
  try {
    OPSMITH_CHECK(false, "caught");
  } catch (const Error&) {
    throw std::logic_error("8");
  }
}

// Only a library with its own Tensor can declare an `Index`.
[[maybe_unused]] static bool takes_all(std::span<const Subscript> index) {
  const Subscript& item = index[0];
  return item.kind == Subscript::Kind::Slice && !item.array && item.start + item.step < item.stop;
}

[[maybe_unused]] constexpr Layout layouts[] = {Layout::SparseCoo, Layout::SparseCsc,
                                               Layout::SparseBsr, Layout::SparseBsc};
[[maybe_unused]] constexpr MemoryFormat formats[] = {MemoryFormat::Preserve,
                                                     MemoryFormat::ChannelsLast3d};
[[maybe_unused]] constexpr DeviceType devices[] = {DeviceType::CUDA, DeviceType::Meta,
                                                   DeviceType::PrivateUse1};

}  // namespace frozen
