#include "kernels.h"

namespace borrower {

using namespace opsmith;
using std::int64_t;
using std::optional;
using std::span;

template <class T>
void clone(View<const T> x, View<T> result) {
  elementwise([](T value) { return value; }, result, x);
}
OPSMITH_INSTANTIATE(clone);

// Wrong unless the result lies apart from x.
void flip(View<const double> x, View<double> result) {
  for_each_row(
      -1,
      [](Row<const double> in, Row<double> out) {
        for (int64_t i = 0; i < in.size(); ++i) out[i] = in[in.size() - 1 - i];
      },
      x, result);
}

void twice(View<const double> x, View<double> result) {
  elementwise([](double value) { return 2 * value; }, result, x);
}

Shape shape_of_total(span<const Tensor> parts, const optional<Tensor>&) {
  OPSMITH_CHECK(!parts.empty(), "nothing to add");
  return parts[0].shape();
}

template <class T>
void total(span<const View<const T>> parts, optional<View<const T>> bias, View<T> result) {
  const auto add = [](T a, T b) { return a + b; };
  elementwise([] { return T(0); }, result);
  for (const View<const T> part : parts) elementwise(add, result, result, part);
  if (bias) elementwise(add, result, result, *bias);
}
OPSMITH_INSTANTIATE(total);

template <class T, class Index>
void take(View<const T> x, View<const Index> index, View<T> result) {
  elementwise(
      [row = x.as_row()](Index at) {
        OPSMITH_CHECK_INDEX(at >= 0 && at < row.size(), "index ", at, " is out of range");
        return row[at];
      },
      result, index);
}
OPSMITH_INSTANTIATE(take);

template <class T>
void best(View<const T> x, int64_t dim, bool, View<T> value, View<int64_t> index) {
  OPSMITH_CHECK(x.size(dim) > 0, "the dimension is empty");
  for_each_row(
      dim,
      [](Row<const T> row, Row<T> greatest, Row<int64_t> where) {
        int64_t at = 0;
        for (int64_t i = 1; i < row.size(); ++i) at = row[i] > row[at] ? i : at;
        greatest[0] = row[at];
        where[0] = at;
      },
      x, value, index);
}
OPSMITH_INSTANTIATE(best);

void axpy_(View<double> y, View<const double> x) {
  elementwise([](double a, double b) { return a + b; }, y, y, x);
}

void clear_(span<const Tensor> x) {
  for (const Tensor& each : x) fill(each, 0);
}

Tensor tail(const Tensor& x) {
  Shape shape = x.shape();
  shape[0] = x.size(0) - 1;
  return x.as_strided(shape, x.strides(), x.stride(0));
}

std::vector<Tensor> pieces(int64_t n, const Tensor& x) {
  OPSMITH_CHECK(n < 100, "too many");
  std::vector<Tensor> copies;
  for (int64_t i = 0; i < n; ++i) copy(copies.emplace_back(Tensor::empty(x.shape(), x.dtype())), x);
  return copies;
}

double first_of_copy(const Tensor& x) {
  static const Tensor kept = Tensor::empty({}, DType::Float64);
  OPSMITH_CHECK(x.numel() > 0 && x.dtype() == DType::Float64, "expected some float64");
  copy(kept, x.as_strided({}, {}, 0));
  return *kept.view<const double>().data();
}

void sized(const Tensor&, Ints, int64_t, const Tensor& result) { fill(result, 0); }
void collapsed(const Tensor&, optional<Ints>, bool, const Tensor& result) { fill(result, 0); }

void blank(const Tensor&, bool, const Tensor& result) { fill(result, 0); }

void ramp(int64_t n, View<int64_t> result) {
  for (int64_t i = 0; i < n; ++i) result(i) = i;
}

double old_sum(View<const double> x) {
  const Row<const double> row = x.as_row();
  double sum = 0;
  for (int64_t i = 0; i < row.size(); ++i) sum += row[i];
  return sum;
}

template <class U>
void T(const Tensor& a, const Tensor& b, const Tensor& mask, View<U> sum, View<bool> flags) {
  elementwise([](U x, U y) { return x + y; }, sum, converted<U>(a), converted<U>(b));
  elementwise([](bool flag) { return flag; }, flags, converted<bool>(mask));
}
OPSMITH_INSTANTIATE(T);

void cast(const Tensor& x, optional<DType>, optional<CastMode>, const Tensor& result) {
  copy(result, x);
}

template <class T>
void arranged(const opsmith::Tensor& x, std::optional<opsmith::MemoryFormat>,
              const opsmith::Tensor& result) {
  opsmith::copy(result, x);
}
OPSMITH_INSTANTIATE(arranged);

}  // namespace borrower
