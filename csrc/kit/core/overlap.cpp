#include "overlap.h"

#include <cstdlib>
#include <numeric>

namespace opsmith::detail {
namespace {

constexpr std::int64_t kSearchSteps = 1'000'000;

// No real tensor spans this many bytes, and below it the sums here cannot overflow.
constexpr std::int64_t kLargestExtent = std::int64_t{1} << 56;

// A sum of terms, each a step times a count from 0 to `most`. The largest step comes first.
class Sum {
 public:
  void add(std::int64_t step, std::int64_t most) {
    if (most == 0 || step == 0) return;
    int at = 0;
    while (at < count_ && terms_[at].step > step) ++at;
    if (at == count_ || terms_[at].step != step) {
      for (int i = count_++; i > at; --i) terms_[i] = terms_[i - 1];
      terms_[at] = {step, 0, 0, 0};
    }
    terms_[at].most += most;
  }

  // Whether some counts may bring the sum within [low, high].
  bool may_reach(std::int64_t low, std::int64_t high) {
    terms_[count_] = {};
    for (int i = count_; i-- > 0;) {
      terms_[i].total = terms_[i + 1].total + terms_[i].step * terms_[i].most;
      terms_[i].divisor = std::gcd(terms_[i + 1].divisor, terms_[i].step);
    }
    return search(0, low, high);
  }

 private:
  bool search(int at, std::int64_t low, std::int64_t high) {
    const Term& term = terms_[at];
    if (--budget_ < 0) return true;
    if (high < 0 || low > term.total) return false;
    if (at == count_) return true;
    if (high - high % term.divisor < low) return false;
    const std::int64_t needed = low - terms_[at + 1].total;
    for (std::int64_t n = needed > 0 ? (needed + term.step - 1) / term.step : 0;
         n <= term.most && n * term.step <= high; ++n) {
      if (search(at + 1, low - n * term.step, high - n * term.step)) return true;
    }
    return false;
  }

  struct Term {
    std::int64_t step, most;
    std::int64_t total, divisor;  // Of this term and those after it.
  };
  Term terms_[2 * kMaxDims + 1];
  int count_ = 0;
  std::int64_t budget_ = kSearchSteps;
};

// Whether equal addresses would mean the same memory.
bool may_be_one(const Tensor& a, const Tensor& b) {
  return impl(a).storage == impl(b).storage ||
         (place_of(a).has_data() && place_of(b).has_data() && a.device() == b.device());
}

}  // namespace

bool may_overlap(const Tensor& a, const Tensor& b) {
  if (a.numel() == 0 || b.numel() == 0) return false;
  if (!may_be_one(a, b)) return false;
  const Extent first = extent(a), second = extent(b);
  if (first.end <= second.begin || second.end <= first.begin) return false;
  if (first.end - first.begin > kLargestExtent || second.end - second.begin > kLargestExtent) {
    return true;
  }
  // Elements of `a` lie at first.begin plus a sum, and those of `b` end at second.end less one.
  Sum sum;
  for (const Tensor* tensor : {&a, &b}) {
    for (std::int64_t dim = 0; dim < tensor->ndim(); ++dim) {
      sum.add(std::abs(tensor->stride(dim)) * itemsize(tensor->dtype()), tensor->size(dim) - 1);
    }
  }
  const std::int64_t distance = second.end - first.begin;
  return sum.may_reach(distance - itemsize(a.dtype()) - itemsize(b.dtype()) + 1, distance - 1);
}

bool may_overlap_itself(const Tensor& tensor) {
  if (tensor.is_contiguous()) return false;
  if (const Extent bytes = extent(tensor); bytes.end - bytes.begin > kLargestExtent) return true;
  // Two indices of one element first differ in some dimension, and then freely in later ones.
  for (std::int64_t first = 0; first < tensor.ndim(); ++first) {
    if (tensor.size(first) == 1) continue;
    Sum sum;
    std::int64_t target = -std::abs(tensor.stride(first));
    sum.add(-target, tensor.size(first) - 2);
    for (std::int64_t dim = first + 1; dim < tensor.ndim(); ++dim) {
      sum.add(std::abs(tensor.stride(dim)), 2 * (tensor.size(dim) - 1));
      target += std::abs(tensor.stride(dim)) * (tensor.size(dim) - 1);
    }
    if (sum.may_reach(target, target)) return true;
  }
  return false;
}

bool is_same_view(const Tensor& a, const Tensor& b) {
  return may_be_one(a, b) && impl(a).data() == impl(b).data() && a.dtype() == b.dtype() &&
         equal(a.shape(), b.shape()) && equal(a.strides(), b.strides());
}

}  // namespace opsmith::detail
