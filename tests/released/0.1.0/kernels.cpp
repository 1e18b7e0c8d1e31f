#include "kernels.h"

namespace frozen {

using namespace opsmith;
using std::int64_t;

template <class T>
void shift_cpu(View<const T> x, Scalar by, ShiftMode mode, View<T> result) {
  OPSMITH_CHECK(!by.is_complex(), "cannot shift ", x.shape(), " by ", by.dtype());
  const T step = mode == ShiftMode::Up ? by.to<T>() : -by.to<T>();
  elementwise([=](T value) { return value + step; }, result, x);
}
OPSMITH_INSTANTIATE(shift_cpu);

template <class T>
void blend(const Tensor& x, const Tensor& y, View<T> result) {
  elementwise([](T a, T b) { return a + b; }, result, converted<T>(x), converted<T>(y));
}
OPSMITH_INSTANTIATE(blend);

template <class T>
void rows_peak(View<const T> x, int64_t dim, View<T> value, View<int64_t> index) {
  if (x.size(wrap_dim(dim, x.ndim())) == 0) OPSMITH_RAISE(NotImplemented, "empty rows");
  const auto find = [](Row<const T> row, Row<T> peak, Row<int64_t> at) {
    at[0] = 0;
    for (int64_t i = 1; i < row.size(); ++i) at[0] = row[i] > row[at[0]] ? i : at[0];
    peak[0] = row.data()[at[0] * row.stride()];
  };
  for_each_row(dim, find, x, value, index);
}
OPSMITH_INSTANTIATE(rows_peak);

Tensor first(const Tensor& x) {
  OPSMITH_CHECK_INDEX(x.size(0) > 0, "there are no rows");
  return x.as_strided(x.shape().subspan(1), x.strides().subspan(1), 0);
}

void doubled(const Tensor& x, const Tensor& result) {
  const Tensor aside = Tensor::empty(x.shape(), x.dtype());
  fill(aside, 0);
  copy(aside, x);
  Shape shape{2};
  shape.append(x.numel());
  copy(result.as_strided(shape, Shape{x.numel() * result.stride(0), result.stride(0)}), aside);
}

void count_(View<int64_t> x) {
  parallel_for(x.as_row().size(), 1, [x](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) x(i) = i;
  });
}

std::tuple<std::string, int64_t, std::vector<int64_t>> describe(const Tensor& x,
                                                                Generator generator, DType dtype) {
  static_assert(dtype_of<Float16> == DType::Float16 && dtype_of<BFloat16> == DType::BFloat16 &&
                kMaxDims >= 64);
  static_assert(Layout::Strided != Layout::SparseCsr &&
                MemoryFormat::Contiguous != MemoryFormat::ChannelsLast);
  OPSMITH_CHECK(x.device().type == DeviceType::CPU && !x.is_read_only() &&
                    x.view<const double>().is_contiguous(),
                "on ", x.device());
  const auto number = static_cast<int64_t>(generator.seed() + generator.advance(1));
  return {name(dtype), itemsize(dtype) + number, {x.strides().begin(), x.strides().end()}};
}

}  // namespace frozen
