#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <set>
#include <thread>

#include "kernels.h"

namespace roamer {

using opsmith::Scalar, opsmith::Tensor, opsmith::View;
using Count = std::int64_t;

std::atomic<Count> dots;

template <class T>
void dot(View<const T> a, View<const T> b, View<T> result) {
  ++dots;
  const auto row = [](View<T> out, View<const T> p, View<const T> q) {
    double sum = 0;
    for (Count i = 0; i < p.size(0); ++i) sum += double(p(i)) * double(q(i));
    OPSMITH_CHECK(sum == sum, "a product is NaN");
    *out.data() = T(sum);
  };
  opsmith::for_each_batch(result.ndim(), row, result, a, b);
}
OPSMITH_INSTANTIATE(dot);

template <class T>
void times(View<const T> a, const Tensor& b, View<T> result) {
  const Tensor same = Tensor::empty(a.shape(), opsmith::dtype_of<T>);
  opsmith::copy(same, b);
  opsmith::elementwise([](T p, T q) { return T(p * q); }, result, a, same.view<const T>());
}
OPSMITH_INSTANTIATE(times);

void echo(View<const float>, Scalar number, std::string_view text, std::span<const Count> ints,
          std::optional<bool> flag, Side side, const Knobs& knobs, View<float> result) {
  const double numbers[] = {number.to<double>(),
                            double(number.is_floating_point()),
                            double(text.size()),
                            ints.empty() ? -1. : double(ints.back()),
                            flag ? *flag : -1.,
                            double(side),
                            knobs.gain,
                            knobs.name ? double(knobs.name->size()) : -1,
                            double(knobs.steps.size()),
                            double(knobs.side)};
  for (Count i = 0; i < 10; ++i) result(i) = float(numbers[i]);
}

void total(std::span<const View<const float>> x, bool, View<float> sum,
           std::optional<View<Count>> count) {
  if (count) *count->data() = 0;
  for (const View<const float>& each : x) {
    OPSMITH_CHECK(each.ndim() == 1, "each must be a row");
    for (Count i = 0; i < each.size(0); ++i) *sum.data() += each(i);
    if (count) *count->data() += each.size(0);
  }
}

void tally(View<const std::int32_t> x, std::optional<Count> bins, const std::optional<Tensor>&,
           opsmith::Output<Count> result) {
  Count size = bins.value_or(0);
  for (Count i = 0; i < x.size(0); ++i) size = std::max<Count>(size, x(i) + 1);
  const View<Count> counts = result.allocate({size});
  for (Count i = 0; i < x.size(0); ++i) {
    if (x(i) >= 0) ++counts(x(i));
  }
}

void positives(View<const float> x, opsmith::Output<float> result) {
  const View<float> kept = opsmith::scratch<float>({x.size(0)});
  Count count = 0;
  for (Count i = 0; i < x.size(0); ++i) {
    if (x(i) > 0) kept(count++) = x(i);
  }
  std::copy_n(kept.data(), count, result.allocate({count}).data());
}

opsmith::Shape column_strides(const Tensor& x) { return {1, x.size(0)}; }

void by_columns(View<const float> x, View<float> result) {
  float* next = result.data();
  for (Count column = 0; column < x.size(1); ++column) {
    for (Count row = 0; row < x.size(0); ++row) *next++ = x(row, column);
  }
}

double first(View<const float> x) {
  OPSMITH_CHECK(x.numel() > 0, "there is no element");
  return *x.data();
}

Count calls() { return dots.exchange(0); }

std::tuple<Count, Count> threads(View<const float>) {
  const auto in_region = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_in_parallel"));
  std::mutex mutex;
  std::set<std::thread::id> all, of_torch;
  opsmith::parallel_for(64, 1, [&](Count, Count) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const std::lock_guard lock(mutex);
    all.insert(std::this_thread::get_id());
    if (in_region && in_region()) of_torch.insert(std::this_thread::get_id());
  });
  return {std::ssize(all), std::ssize(of_torch)};
}

void set_num_threads(Count count) { opsmith::set_num_threads(count); }

}  // namespace roamer
