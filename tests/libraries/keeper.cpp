#include <atomic>
#include <numeric>
#include <thread>

#include "kernels.h"

namespace keeper {

using namespace opsmith;
using Count = std::int64_t;

std::atomic<Count> bags;

class Bag : public std::enable_shared_from_this<Bag> {
 public:
  explicit Bag(std::vector<double> values) : values(std::move(values)) { ++bags; }
  ~Bag() { --bags; }
  double sum() const { return std::accumulate(values.begin(), values.end(), 0.0); }

  std::vector<double> values;
  Options settings;
};

class Holder {
 public:
  Tensor kept;
};

class Vector {
 public:
  double x;
};

class Token {};

std::shared_ptr<Bag> bag_of(std::vector<double> values) {
  return std::make_shared<Bag>(std::move(values));
}

std::shared_ptr<Bag> make_bag(Count k, double value) {
  OPSMITH_CHECK(k >= 0 && k < 1 << 24, "k is out of range");
  return bag_of(std::vector<double>(k, value));
}

std::shared_ptr<Bag> copy_into_bag(View<const double> x) {
  const auto bag = make_bag(x.size(0), 0);
  for (Count i = 0; i < x.size(0); ++i) bag->values[i] = x(i);
  return bag;
}

std::tuple<std::vector<double>, Options> save_bag(const Bag& self) {
  return {self.values, self.settings};
}

std::shared_ptr<Bag> load_bag(std::span<const double> items, const Options& options) {
  const auto bag = bag_of({items.begin(), items.end()});
  bag->settings = options;
  return bag;
}

std::shared_ptr<Bag> joined(std::span<const Bag* const> items) {
  const auto bag = bag_of({});
  for (const Bag* item : items) item ? extend(*bag, *item) : append(*bag, 0);
  return bag;
}

Count alive() { return bags; }
Count size(const Bag& self) { return std::ssize(self.values); }
double at(const Bag& self, Count index) { return self.values.at(index); }
std::vector<double> items(const Bag& self) { return self.values; }
Options options(const Bag& self) { return self.settings; }
void options_set(Bag& self, const Options& value) { self.settings = value; }
Tensor numbers(const Bag& self) { return lend(self.values.data(), Shape{size(self)}); }
Tensor unmarked(const Bag& self) { return numbers(self); }
void append(Bag& self, double value) { self.values.push_back(value); }

void extend(Bag& self, const Bag& source) {
  self.values.insert(self.values.end(), source.values.begin(), source.values.end());
}

std::tuple<std::vector<std::shared_ptr<Bag>>, std::shared_ptr<Bag>> split(const Bag& self) {
  std::vector<std::shared_ptr<Bag>> pairs;
  for (Count i = 1; i < size(self); i += 2)
    pairs.push_back(bag_of({self.values[i - 1], self.values[i]}));
  return {pairs, size(self) % 2 ? bag_of({self.values.back()}) : nullptr};
}

std::shared_ptr<Bag> again(const Bag& self) {
  return std::const_pointer_cast<Bag>(self.shared_from_this());
}
std::shared_ptr<Bag> nothing(const Bag&) { return nullptr; }

template <class T>
void scaled(const Bag& self, View<const T> x, ScaledMode mode, View<T> result) {
  const T factor = mode == ScaledMode::Sum ? self.sum() : size(self);
  elementwise([=](T value) { return value * factor; }, result, x);
}
OPSMITH_INSTANTIATE(scaled);

// Only a large array has the GIL released, without which nobody could end the wait.
void meet(View<Count> x) {
  if (x.numel() < 1 << 15) return;
  std::atomic_ref(x(0)).store(1);
  while (std::atomic_ref(x(1)).load() == 2) std::this_thread::yield();
}

void churn(Bag& self, View<Count> x, const Bag* other) {
  const std::vector<double> old = std::exchange(self.values, {});
  const double seen = other ? other->sum() : 0;
  meet(x);
  std::this_thread::yield();
  OPSMITH_CHECK(self.values.empty() && seen == (other ? other->sum() : 0),
                "another thread has written");
  self.values = old;
}

double watch(const Bag& self, View<Count> x) { return meet(x), self.sum(); }

std::shared_ptr<Holder> hold(const Tensor& x) { return std::make_shared<Holder>(x); }

double size(const Holder& self) {
  double sum = 0;
  for (Count i = 0; i < self.kept.size(0); ++i) sum += self.kept.view<const double>()(i);
  return sum;
}

Tensor array(const Holder& self) { return self.kept; }
void array_set(Holder& self, const Tensor& value) { self.kept = value; }
std::shared_ptr<Holder> twin(const Holder& self) { return hold(self.kept); }
bool same(const Holder& self, const Holder& other) { return size(self) == size(other); }

std::shared_ptr<Vector> make_vector(double x) { return std::make_shared<Vector>(x); }
double x_of(const Vector& self) { return self.x; }
std::shared_ptr<Vector> plus(const Vector& self, const Vector& other) {
  return make_vector(self.x + other.x);
}
std::shared_ptr<Vector> times(const Vector& self, double factor) {
  return make_vector(self.x * factor);
}
std::shared_ptr<Vector> minus(const Vector& self) { return make_vector(-self.x); }
bool less(const Vector& self, const Vector& other) { return self.x < other.x; }
bool equal(const Vector& self, const Vector& other) { return self.x == other.x; }
Count hash(const Vector& self) { return static_cast<Count>(std::hash<double>()(self.x)); }

void apply(const Vector& self, View<const double> x, double factor, View<double> result) {
  elementwise([&](double value) { return value * self.x * factor; }, result, x);
}

std::shared_ptr<Token> token() { return std::make_shared<Token>(); }
Options echo(const Options& options) { return options; }

std::tuple<std::vector<std::optional<Options>>, std::optional<Span>> echo_all(
    std::span<const std::optional<Options>> items, std::optional<Span> other) {
  return {{items.begin(), items.end()}, other};
}

bool is_usual(const Options& options) { return options == Options(); }
Metric following(Metric metric) { return Metric(int(metric) + 1); }
Count position(Metric kind) { return Count(kind); }

std::tuple<Count, std::string, double, Metric> constants() {
  return {MOST, std::string(GREETING), RATIOS[1], USUAL};
}

void stretch(View<const double> x, const Options& options, Side mode, View<double> result) {
  const double factor = mode == Side::Left ? options.frame.length : -1.0 * options.frame.length;
  elementwise([=](double value) { return value * factor; }, result, x);
}

}  // namespace keeper
