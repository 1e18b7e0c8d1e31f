// Turns the arrays of a matched call into tensors, and refuses those that the kernel cannot take.
#include <cstdlib>

#include "../core/overlap.h"
#include "arrays.h"
#include "call.h"
#include "devices.h"
#include "dlpack.h"
#include "python.h"
#include "tensor_type.h"

namespace opsmith::bind {

class Acquisition {
 public:
  explicit Acquisition(Call& call)
      : call_(call), signature_(*call.signature_), op_(*signature_.op) {}

  void run() {
    if (!op_.groups.empty()) {
      call_.dtypes_ = call_.arena.reserve<std::int8_t>(op_.groups.size());
      for (std::size_t group = 0; group < op_.groups.size(); ++group) call_.dtypes_[group] = -1;
    }
    for (const Parameter& parameter : signature_.parameters()) {
      if (!(parameter.flags & kHoldsArrays)) continue;
      try {
        visit(parameter, call_.slots_[parameter.slot]);
      } catch (const Error& error) {
        throw Error(error.kind(),
                    detail::join({"argument '", parameter.name, "': ", error.what()}));
      }
    }
    if (is_elsewhere_ || fakers) call_.find_place();
    if (writes_ && count_ > 1) check_overlaps();
  }

 private:
  using Held = Call::Held;

  void visit(const Parameter& parameter, Value& value) {
    if (value.tag == Value::Tag::None) return;
    if (value.tag == Value::Tag::List) {
      // A list that holds arrays is never a default, and so lies in the arena.
      for (std::size_t i = 0; i < value.list.size; ++i) {
        visit(parameter, const_cast<Value&>(value.list.items[i]));
      }
      return;
    }
    const bool is_target =
        parameter.slot == op_.arguments || (parameter.slot == 0 && signature_.flags & kInPlace);
    const bool is_written = is_target || parameter.flags & kWritten;
    // While no other code can run, the object's own reference to its tensor is enough.
    const bool is_owned =
        value.tag != Value::Tag::Array || call_.kind != &own_kind || has_run_code_;
    const Tensor* tensor =
        is_owned ? call_.arena.keep(borrow(value, is_written))
                 : ::new (call_.arena.reserve<Tensor>(1))
                       Tensor(const_cast<detail::TensorImpl*>(&detail::impl(*value.array.tensor)));
    if (!detail::place_of(*tensor).is_cpu()) {
      if (!(op_.flags & kHasCudaKernel) || value.tag != Value::Tag::Array ||
          call_.kind == &own_kind)
        check_reachable(*tensor);
      is_elsewhere_ = true;
    }
    if (call_.is_rehearsal && value.tag == Value::Tag::Array && use_of(op_).may_keep)
      detail::impl(*tensor).storage->is_stand_in = true;
    value.array = {value.tag == Value::Tag::Array ? value.array.object : nullptr, tensor};
    if (parameter.group >= 0) call_.use_dtype(parameter.group, tensor->dtype());
    if (is_written) {
      OPSMITH_CHECK(!tensor->is_read_only(), "cannot write to a read-only array");
      OPSMITH_CHECK(!detail::may_overlap_itself(*tensor),
                    "cannot write to an array whose elements ", "overlap in memory (shape ",
                    tensor->shape(), ", strides ", tensor->strides(), ")");
      detail::impl(*tensor).storage->prepare_to_write();
      writes_ = true;
    }
    call_.held_ = ::new (call_.arena.reserve<Held>(1))
        Held{&parameter, value.array.object, tensor, call_.held_, is_written, is_target, is_owned};
    call_.elements_ |= static_cast<std::uint64_t>(tensor->numel());
    ++count_;
  }

  Tensor borrow(const Value& value, bool is_written) {
    if (value.tag == Value::Tag::NumPy || value.tag == Value::Tag::DLPack) {
      call_.own_held();
      has_run_code_ = true;
    }
    switch (value.tag) {
      case Value::Tag::Number:
        return detail::number(value.scalar);
      case Value::Tag::NumPy:
        return read_ndarray(value.array.object);
      case Value::Tag::DLPack:
        return borrow_any(value.array.object);
      default:
        Use use = use_of(op_);
        use.writes = is_written;
        use.is_first = !std::exchange(has_borrowed_, true);
        return call_.kind->borrow(value.array.object, use);
    }
  }

  // A result's target may overlap an input, since `allocate` then computes the result aside.
  static bool must_be_apart(const Held& a, const Held& b) {
    return (a.is_written && b.is_written) || (a.is_written && !a.is_target) ||
           (b.is_written && !b.is_target);
  }

  // In the order of their addresses, so that a long list of separate arrays costs little.
  void check_overlaps() {
    struct Entry {
      detail::Extent extent;
      const Held* held;
    };
    Entry* entries = call_.arena.reserve<Entry>(count_);
    Entry* end = entries;
    for (const Held* held = call_.held_; held; held = held->next) {
      *end++ = {detail::extent(*held->tensor), held};
    }
    std::qsort(entries, count_, sizeof(Entry), [](const void* a, const void* b) {
      const char* first = static_cast<const Entry*>(a)->extent.begin;
      const char* second = static_cast<const Entry*>(b)->extent.begin;
      return (first > second) - (first < second);
    });
    for (const Entry* a = entries; a != end; ++a) {
      for (const Entry* b = a + 1; b != end && b->extent.begin < a->extent.end; ++b) {
        const Held& written = a->held->is_written ? *a->held : *b->held;
        const Held& other = a->held->is_written ? *b->held : *a->held;
        OPSMITH_CHECK(
            !must_be_apart(written, other) || !detail::may_overlap(*written.tensor, *other.tensor),
            "argument '", written.parameter->name, "' is written to, but overlaps '",
            other.parameter->name, "' in memory; pass a copy of one");
      }
    }
  }

  Call& call_;
  const Signature& signature_;
  const Operator& op_;
  std::size_t count_ = 0;
  bool writes_ = false;
  bool is_elsewhere_ = false;
  bool has_run_code_ = false;
  bool has_borrowed_ = false;
};

void Call::acquire() {
  detours_ = nullptr;
  elements_ = 0;
  place_ = {};
  if (!kind) kind = &default_kind();
  Acquisition(*this).run();
}

void Call::watch(const Tensor& tensor) {
  if (detail::impl(tensor).storage->is_revocable) watched_ = arena.keep(Watched{&tensor, watched_});
}

static void check_own_tensors(const Value& value) {
  if (value.tag == Value::Tag::List) {
    for (std::size_t i = 0; i < value.list.size; ++i) check_own_tensors(value.list.items[i]);
  } else if (value.tag == Value::Tag::Array && value.array.object) {
    detail::impl(tensor_of(value.array.object)).storage->check_still_lent();
  }
}

void Call::check_still_lent() const {
  for (const Watched* each = watched_; each; each = each->next) {
    detail::impl(*each->tensor).storage->check_still_lent();
  }
  if (kind != &own_kind) return;
  for (const Parameter& parameter : signature_->parameters()) {
    if (parameter.flags & kHoldsArrays) check_own_tensors(slots_[parameter.slot]);
  }
}

void Call::own_held() {
  for (Held* held = held_; held; held = held->next) {
    if (!std::exchange(held->is_owned, true)) arena.keep(*held->tensor);
  }
}

void Call::use_dtype(int group, DType dtype) {
  const unsigned allowed = signature_->op->groups[group];
  if (!(allowed >> static_cast<int>(dtype) & 1)) {
    std::string names;
    for (int code = 0; code < detail::kDTypeCount; ++code) {
      if (allowed >> code & 1) names += detail::join({names.empty() ? "" : ", ", DType(code)});
    }
    OPSMITH_RAISE(Value, "the dtype ", dtype, " is not among the operator's: ", names);
  }
  std::int8_t& settled = dtypes_[group];
  OPSMITH_CHECK(settled < 0 || DType(settled) == dtype, "the dtype ", dtype, " differs from ",
                DType(settled), ", which an earlier argument has; convert one of them");
  settled = static_cast<std::int8_t>(dtype);
}

}  // namespace opsmith::bind
