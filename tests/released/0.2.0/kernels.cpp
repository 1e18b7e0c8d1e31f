#include <opsmith/isa.h>

#include <algorithm>

#include "kernels.h"

namespace second {

using opsmith::Output;
using opsmith::View;
using Index = std::int64_t;

template <class T>
void inner(View<const T> x, View<const T> y, View<T> result) {
  const auto one = [](View<T> out, View<const T> a, View<const T> b) {
    opsmith::vectorized([&] {
      T sum = 0;
      for (Index i = 0; i < a.size(0); ++i) sum += a(i) * b(i);
      *out.data() = sum;
    });
  };
  opsmith::for_each_batch(result.ndim(), one, result, x, y);
}
OPSMITH_INSTANTIATE(inner);

void gaps(View<const double> x, View<double> result) {
  for (Index i = 0; i < result.size(0); ++i) result(i) = x(i + 1) - x(i);
}

void positive(View<const double> x, Output<Index> result) {
  Index* const found = opsmith::scratch<Index>({x.size(0)}).data();
  Index count = 0;
  for (Index i = 0; i < x.size(0); ++i)
    if (x(i) > 0) found[count++] = i;
  std::copy_n(found, count, result.allocate({count}).data());
}

void tally(View<const Index> x, std::optional<Index> count, Output<Index> result) {
  Index most = -1;
  for (Index i = 0; i < x.size(0); ++i) most = std::max(most, x(i));
  const View<Index> counts = result.allocate({count.value_or(most + 1)});
  for (Index i = 0; i < x.size(0); ++i) {
    OPSMITH_CHECK_INDEX(x(i) >= 0 && x(i) < counts.size(0), "no such count");
    ++counts(x(i));
  }
}

void maybe(View<const double>, std::optional<View<const double>>, View<double>,
           std::optional<View<double>>) {}

void gather(View<const double> x, std::optional<View<double>>, View<double> out) {
  opsmith::elementwise([](double sum, double more) { return sum + more; }, out, out, x);
}

template <class T>
double narrow(View<const T> x) {
  return static_cast<float>(x(0));
}
OPSMITH_INSTANTIATE(narrow);

Index threads(Index count) {
  opsmith::set_num_threads(static_cast<int>(count));
  return opsmith::get_num_threads();
}

}  // namespace second
