// Views of an object's own memory.
//
// A view keeps the C++ object alive, and not the Python one. So an instance that has such a view
// among its attributes is in no cycle, which the collector could not see through an ndarray.
#include <unordered_map>

#include "../bind/steps.h"
#include "../core/lend.h"
#include "calls.h"

namespace opsmith::bind {
namespace {

// How many loans each object has. It is never destroyed, since views may outlive static objects.
std::unordered_map<const void*, long>& loans_by_object = *new std::unordered_map<const void*, long>;

class Loan {
 public:
  Loan(std::shared_ptr<void> object, std::shared_ptr<Loan> other)
      : object_(std::move(object)), other_(std::move(other)) {
    const ListGuard guard;
    ++loans_by_object[object_.get()];
  }

  ~Loan() {
    const auto end = [this] {
      const ListGuard guard;
      if (--loans_by_object[object_.get()] == 0) loans_by_object.erase(object_.get());
    };
    with_gil(end);
    // A list of objects gives a long chain.
    while (other_.use_count() == 1) other_ = std::move(other_->other_);
  }

 private:
  std::shared_ptr<void> object_;
  std::shared_ptr<Loan> other_;
};

struct LentStorage final : detail::Storage {
  std::shared_ptr<Loan> loan;
};

thread_local const std::shared_ptr<Loan>* current_loan = nullptr;

bool has_loan(const void* object) {
  const ListGuard guard;
  return loans_by_object.contains(object);
}

PyObject* run_as_lender(Call& call, std::span<const ObjectUse> uses) {
  detail::atomic::store<detail::kRelease>(is_on_loan, has_loan);
  std::shared_ptr<Loan> loan;
  for (const ObjectUse& use : uses) {
    if (use.parameter->flags & kLends) loan = std::make_shared<Loan>(use.instance->owner, loan);
  }
  struct Restore {
    ~Restore() { current_loan = outer; }
    const std::shared_ptr<Loan>* outer;
  } restore{std::exchange(current_loan, &loan)};
  return run(call);
}

}  // namespace

PyObject* run_with_loans(Call& call) { return with_claim(call, run_as_lender); }

}  // namespace opsmith::bind

opsmith::Tensor opsmith::detail::lend(const void* data, Ints shape, Ints strides, DType dtype,
                                      bool is_read_only) {
  if (!bind::current_loan || !*bind::current_loan)
    OPSMITH_RAISE(Runtime,
                  "the kernel lends memory, but no result is marked as a view of an object");
  OPSMITH_CHECK(strides.empty() || strides.size() == shape.size(), "the strides ", strides,
                " do not suit the shape ", shape);
  auto* storage = new bind::LentStorage;
  storage->loan = *bind::current_loan;
  storage->read_only = is_read_only;
  return adopt(storage, const_cast<void*>(data), shape, strides.empty() ? nullptr : strides.data(),
               dtype);
}
