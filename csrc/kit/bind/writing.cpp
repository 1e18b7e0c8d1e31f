// What a call that writes to an array needs: `out=`, an in-place form, or a written argument.
#include <cstdlib>

#include "../core/overlap.h"
#include "compute.h"

namespace opsmith::bind {
namespace {

void check_writable(const HeldArray& held) {
  const Tensor& tensor = *held.tensor;
  try {
    OPSMITH_CHECK(!tensor.is_read_only(), "cannot write to a read-only array");
    OPSMITH_CHECK(!detail::may_overlap_itself(tensor),
                  "cannot write to an array whose elements overlap in memory (shape ",
                  tensor.shape(), ", strides ", tensor.strides(), ")");
  } catch (const Error& error) {
    throw detail::ArgumentError(error, held.parameter->slot);
  }
  detail::impl(tensor).storage->prepare_to_write();
}

// A result's target may overlap an input, since the result is then computed aside.
bool must_be_apart(const HeldArray& a, const HeldArray& b) {
  return (a.is_written && b.is_written) || (a.is_written && !a.is_target) ||
         (b.is_written && !b.is_target);
}

// In the order of their addresses, so that a long list of separate arrays costs little.
void check_overlaps(Call& call, std::size_t count) {
  struct Entry {
    detail::Extent extent;
    const HeldArray* held;
  };
  Entry* entries = call.arena.reserve<Entry>(count);
  Entry* end = entries;
  for (const HeldArray* held = call.held; held; held = held->next) {
    *end++ = {detail::extent(*held->tensor), held};
  }
  std::qsort(entries, count, sizeof(Entry), [](const void* a, const void* b) {
    const char* first = static_cast<const Entry*>(a)->extent.begin;
    const char* second = static_cast<const Entry*>(b)->extent.begin;
    return (first > second) - (first < second);
  });
  for (const Entry* a = entries; a != end; ++a) {
    for (const Entry* b = a + 1; b != end && b->extent.begin < a->extent.end; ++b) {
      const HeldArray& written = a->held->is_written ? *a->held : *b->held;
      const HeldArray& other = a->held->is_written ? *b->held : *a->held;
      OPSMITH_CHECK(
          !must_be_apart(written, other) || !detail::may_overlap(*written.tensor, *other.tensor),
          "argument '", written.parameter->name, "' is written to, but overlaps '",
          other.parameter->name, "' in memory; pass a copy of one");
    }
  }
}

void prepare_writes(Call& call) {
  std::size_t count = 0;
  for (const HeldArray* held = call.held; held; held = held->next, ++count) {
    if (held->is_written) check_writable(*held);
  }
  if (count > 1) check_overlaps(call, count);
  if (call.signature->flags & kInPlace) {
    // A copy, since `infer` may broadcast the argument.
    call.targets = call.arena.keep(call.slots[0]);
  } else if (call.signature->out_name && call.out().tag != Value::Tag::None) {
    call.targets = call.out().tag == Value::Tag::List ? call.out().list.items : &call.out();
  }
}

bool must_compute_aside(const Call& call, const Tensor& target, bool may_alias) {
  for (const HeldArray* held = call.held; held; held = held->next) {
    if (held->parameter->slot == call.op->arguments) continue;
    if (may_alias && detail::is_same_view(target, *held->tensor)) continue;
    if (detail::may_overlap(target, *held->tensor)) return true;
  }
  return false;
}

void use_target(Call& call, const detail::Description& wanted) {
  const Value& given = call.targets[wanted.result];
  const Tensor& target = *given.array.tensor;
  const char* name = call.signature->flags & kInPlace ? call.signature->first->name : "out";
  OPSMITH_CHECK(detail::equal(target.shape(), wanted.shape), "argument '", name, "' has the shape ",
                target.shape(), ", but the result has ", wanted.shape);
  const bool casts =
      wanted.may_cast && detail::category(target.dtype()) >= detail::category(wanted.dtype);
  OPSMITH_CHECK(target.dtype() == wanted.dtype || casts, "argument '", name, "' has the dtype ",
                target.dtype(), ", but the result has ", wanted.dtype);
  Value& output = call.slots[call.op->result_slot(wanted.result)] = given;
  // A result that is filled first would wipe the input.
  const bool may_alias = call.binding->flags & kAllowsAlias && !wanted.plan;
  if (target.dtype() == wanted.dtype && !must_compute_aside(call, target, may_alias)) return;
  const Array& aside =
      call.place.is_cpu()
          ? *call.arena.keep(Array{Object(), Tensor::empty(wanted.shape, wanted.dtype)})
          : new_array(call, wanted.shape, wanted.dtype);
  output.array.tensor = &aside.tensor;
  call.temporaries = call.arena.keep(
      TemporaryOutput{given, Value(&aside.tensor, aside.object.get()), call.temporaries});
}

}  // namespace

const Writing writing{prepare_writes, use_target};

}  // namespace opsmith::bind
