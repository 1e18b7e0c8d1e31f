#include <opsmith/isa.h>

#include <thread>

#include "kernels.h"

namespace shaper {

using namespace opsmith;
using Index = std::int64_t;

template <class T>
void distances(View<const T> a, View<const T> b, std::optional<View<const T>> bias,
               View<T> result) {
  for_each_batch(
      result.ndim() - 2,
      [](View<T> out, View<const T> p, View<const T> q, std::optional<View<const T>> start) {
        for (Index i = 0; i < out.size(0); ++i) {
          for (Index j = 0; j < out.size(1); ++j) {
            out(i, j) = start ? (*start)() : 0;
            for (int k = 0; k < 3; ++k) out(i, j) += (p(i, k) - q(j, k)) * (p(i, k) - q(j, k));
          }
        }
      },
      result, a, b, bias);
}
OPSMITH_INSTANTIATE(distances);

void add(View<const double> a, View<const double> b, View<double> result) {
  elementwise([](double x, double y, double z) { return x + y + z; }, result, result, a, b);
}

void raise_(View<double> y, View<const double> x) {
  elementwise([](double a, double b) { return a + b; }, y, y, x);
}

using Ids = View<const Index>;
void lengths(Ids, Ids, Index, std::optional<Ids>, std::optional<Ids>, View<Index>) {}

void count(Ids x, Index dim, std::optional<Index> bins, Output<Index> result) {
  const View<Index> flat = scratch<Index>(x.shape());
  elementwise([](Index value) { return value; }, flat, x);
  Index size = 0;
  for (Index i = 0; i < flat.numel(); ++i) {
    OPSMITH_CHECK(flat.data()[i] >= 0 && flat.data()[i] < INT64_MAX, "a value is out of range");
    size = std::max(size, flat.data()[i] + 1);
  }
  for_each_row(
      dim,
      [](Row<const Index> values, Row<Index> counts) {
        for (Index i = 0; i < values.size(); ++i) ++counts[values[i]];
      },
      x, result.allocate({std::max(size, bins.value_or(0))}));
}

void misbehave(const Tensor& x, MisbehaveHow how, Output<Tensor> result) {
  using enum MisbehaveHow;
  if (how == Never) return;
  if (how == Sizes) result.allocate({1});
  if (how == Elsewhere) {
    std::exception_ptr error;
    std::thread([&] {
      try {
        result.allocate({1, 1});
      } catch (...) {
        error = std::current_exception();
      }
    }).join();
    std::rethrow_exception(error);
  }
  fill(result.allocate({x.size(0) + (how == Much), how == Negative ? -1 : 3}), 1);
  if (how == Twice) result.allocate({1, 1});
  OPSMITH_CHECK(how != Late, "it failed late");
}

void optionals(View<const double> x, std::optional<View<const double>> bias, bool,
               View<double> copy, std::optional<View<double>> scaled,
               std::optional<Output<Index>> five) {
  elementwise([](double value) { return value; }, copy, x);
  if (scaled)
    elementwise([by = bias->size(0)](double value) { return by * value; }, *scaled, *bias);
  if (five) five->allocate({1});
}

void filled(const Tensor&, Scalar, const Tensor&, View<std::int32_t>, View<float>) {}

void accumulate(View<const double> x, std::optional<View<double>>, View<double> result) {
  raise_(result, x);
}

void reversed_rows(Ids x, View<Index> result) {
  const View<Index> addresses = scratch<Index>(x.shape().first(x.ndim() - 1));
  for_each_batch(
      x.ndim() - 1,
      [](Ids row, View<Index> address) {
        const View<Index> copy = scratch<Index>({row.size(0)});
        for (Index i = 0; i < row.size(0); ++i) copy(row.size(0) - 1 - i) = row(i);
        address() = reinterpret_cast<Index>(copy.data());
      },
      x, addresses);
  for_each_batch(
      x.ndim() - 1,
      [](View<Index> row, View<Index> address) {
        for (Index i = 0; i < row.size(0); ++i) row(i) = reinterpret_cast<Index*>(address())[i];
      },
      result, addresses);
}

std::vector<Index> widths() {
  return {vectorized([](auto bytes) { return Index{bytes()}; }), 16 << static_cast<int>(isa())};
}

double ascending(View<const double> x) {
  OPSMITH_CHECK(x.size(0) >= 5, "there are too few");
  for (Index i = 1; i < x.size(0); ++i) OPSMITH_CHECK(x(i - 1) < x(i), "they do not ascend");
  return x(x.size(0) - 1);
}

void narrow(View<const float> x, DType, const Tensor& result) {
  const Tensor wide = Tensor::empty(x.shape(), DType::Float32);
  elementwise([](float value) { return value; }, wide.view<float>(), x);
  copy(result, wide);
}

template <class T>
void widen(View<const T> x, View<float> result) {
  elementwise([](T value) { return float(value); }, result, x);
}
OPSMITH_INSTANTIATE(widen);

Tensor tail(const Tensor& x) {
  OPSMITH_CHECK(x.ndim() == 1 && x.numel() > 0, "x must be a row");
  return x.as_strided(Shape{x.size(0) - 1}, x.strides(), x.stride(0));
}

template <class T>
void np_add(View<const T> a, View<const T> b, View<T> result) {
  elementwise([](T x, T y) { return x + y; }, result, a, b);
}
OPSMITH_INSTANTIATE(np_add);

template <class T>
void np_half(const Tensor& x, View<T> result) {
  elementwise([](T value) { return value / 2; }, result, converted<T>(x));
}
OPSMITH_INSTANTIATE(np_half);

void np_any(View<const bool>, std::optional<Index>, View<bool> result) {
  const bool yes = true;
  elementwise([](bool value) { return value; }, result, View<const bool>(&yes, {}, {}));
}

void np_ones(Index, std::optional<DType>, const Tensor&) {}

Index np_count(std::span<const Tensor> parts) {
  Index total = 0;
  for (const Tensor& part : parts) total += part.numel();
  return total;
}

Index np_count_one(Index k) { return -k; }

}  // namespace shaper
