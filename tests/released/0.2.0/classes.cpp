#include "kernels.h"

namespace second {

class Bag {
 public:
  std::vector<double> numbers;
};

class Keeper {
 public:
  opsmith::Tensor array;
};

static_assert(LIMIT == 3);

std::shared_ptr<Bag> new_bag(const Options& options) {
  return std::make_shared<Bag>(
      Bag{std::vector<double>(options.frame.length, options.frame.gain.value_or(0))});
}
std::shared_ptr<Bag> bag_of(double value) { return std::make_shared<Bag>(Bag{{value}}); }
void add(Bag& self, double value) { self.numbers.push_back(value); }
std::int64_t length(const Bag& self) { return std::ssize(self.numbers); }
double last(const Bag& self) { return self.numbers.at(self.numbers.size() - 1); }
void last_set(Bag& self, double value) { self.numbers.at(self.numbers.size() - 1) = value; }
std::vector<double> save(const Bag& self) { return self.numbers; }

std::shared_ptr<Bag> restore(std::span<const double> state) {
  return std::make_shared<Bag>(Bag{{state.begin(), state.end()}});
}

std::shared_ptr<Bag> joined(const Bag& self, const Bag& other) {
  auto both = std::make_shared<Bag>(self);
  both->numbers.insert(both->numbers.end(), other.numbers.begin(), other.numbers.end());
  return both;
}

opsmith::Tensor values(const Bag& self) {
  return opsmith::lend(self.numbers.data(), opsmith::Shape{length(self)});
}

std::int64_t total(std::span<const Bag* const> bags, const Bag* other) {
  std::int64_t count = other ? length(*other) : 0;
  for (const Bag* bag : bags) count += length(*bag);
  return count;
}

Side flipped(const Options& options) {
  return options.side == Side::Left ? Side::Right : Side::Left;
}

std::shared_ptr<Keeper> keep(const opsmith::Tensor& x) {
  return std::make_shared<Keeper>(Keeper{x});
}
opsmith::Tensor kept(const Keeper& self) { return self.array; }

}  // namespace second
