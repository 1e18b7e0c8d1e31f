#include "outputs.h"

namespace opsmith {
namespace {

thread_local const char this_thread = 0;

detail::OutputPlan& plan_of(detail::Frame& frame, detail::Description& result) {
  return *(result.plan ? result.plan : result.plan = frame.arena.keep(detail::OutputPlan()));
}

// The shape with a word for each size that is not known.
[[gnu::cold]] std::string spelt(Ints shape) {
  std::string text;
  for (const std::int64_t size : shape)
    text += detail::join(
        {text.empty() ? "" : ", ", size == rule::kDynamic ? detail::Piece("any") : size});
  return detail::join({"[", text, "]"});
}

}  // namespace

void rule::fill(detail::Frame& frame, detail::Description& result, Scalar value) {
  plan_of(frame, result).fill = value;
}

void rule::leave_open(detail::Frame& frame, detail::Description& result,
                      std::initializer_list<Dynamic> sizes) {
  detail::OutputPlan& plan = plan_of(frame, result);
  Dynamic* dynamic = frame.arena.reserve<Dynamic>(sizes.size());
  std::int64_t* shape = frame.arena.reserve<std::int64_t>(result.shape.size());
  std::size_t count = 0;
  for (std::size_t dim = 0; dim < result.shape.size(); ++dim) {
    shape[dim] = result.shape[dim];
    if (shape[dim] != kDynamic) continue;
    OPSMITH_CHECK(count < sizes.size(), "the result's shape has a negative length");
    dynamic[count] = sizes.begin()[count];
    shape[dim] = dynamic[count++].size;
    plan.is_open |= shape[dim] == kDynamic;
  }
  plan.dynamic = {dynamic, count};
  plan.pattern = std::exchange(result.shape, Ints(shape, result.shape.size()));
  result.is_wanted = !plan.is_open;
}

void rule::accumulate(detail::Frame& frame, detail::Description& result, int slot) {
  if (!frame.has(slot)) return;
  const Tensor& target = *frame.slots[slot].array.tensor;
  try {
    bool fits = target.shape().size() == result.shape.size();
    for (std::size_t dim = 0; fits && !frame.guesses_sizes && dim < result.shape.size(); ++dim)
      fits = result.shape[dim] == kDynamic || result.shape[dim] == target.shape()[dim];
    OPSMITH_CHECK(fits, "the shape must be the result's, ", spelt(result.shape), ", but is ",
                  target.shape());
    OPSMITH_CHECK(target.dtype() == result.dtype, "the dtype must be the result's, ", result.dtype,
                  ", but is ", target.dtype());
  } catch (const Error& error) {
    throw detail::ArgumentError(error, slot);
  }
  frame.slots[frame.op->result_slot(result.result)] = frame.slots[slot];
  result.shape = target.shape();
  result.is_wanted = false;
  if (result.plan) result.plan->fill.reset(), result.plan->is_open = false;
}

namespace detail {

PendingOutput::PendingOutput(const Description* description, const Tensor* provided,
                             Allocate* allocate, void* context)
    : description(*description),
      tensor(provided),
      allocate(allocate),
      context(context),
      thread(&this_thread) {}

void PendingOutput::check_allocated() const {
  if (!is_allocated)
    OPSMITH_RAISE(Runtime, "the kernel never allocated result ", description.result);
}

const Tensor& allocate_output(PendingOutput& output, Ints sizes) {
  const Description& description = output.description;
  const OutputPlan& plan = *description.plan;
  const auto refuse = [&](std::initializer_list<Piece> how) {
    OPSMITH_RAISE(Runtime, "the kernel allocated result ", description.result, " ", join(how));
  };
  // The kernel's thread may hold the GIL, for which another would wait for ever.
  if (output.thread != &this_thread) refuse({"on another thread than its own"});
  if (output.is_allocated) refuse({"twice"});
  if (sizes.size() != plan.dynamic.size())
    refuse({"with ", sizes.size(), " sizes, but the rule has ", plan.dynamic.size()});
  Shape shape = plan.pattern;
  for (std::size_t dim = 0, next = 0; dim < shape.size(); ++dim) {
    if (shape[dim] != rule::kDynamic) continue;
    const rule::Dynamic declared = plan.dynamic[next];
    const std::int64_t size = shape[dim] = sizes[next++], settled = description.shape[dim];
    OPSMITH_CHECK(settled == rule::kDynamic || settled == size, "result ", description.result,
                  " needs the length ", size, " in dimension ", dim, ", but the arguments give ",
                  settled);
    if (size < 0) refuse({"with the negative size ", size});
    if (declared.size == rule::kDynamic && size > declared.most)
      refuse({"with the size ", size, ", but the rule's max is ", declared.most});
  }
  if (!output.tensor) output.tensor = &output.allocate(output.context, description, shape);
  output.is_allocated = true;
  return *output.tensor;
}

}  // namespace detail
}  // namespace opsmith
