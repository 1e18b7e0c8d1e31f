// Results with `fill` or dynamic sizes, and those that accumulate into an argument.
//
// Before `run`, a caller sets each provided result that has a `fill`, and puts a `PendingOutput` in
// the slot of each that has dynamic sizes. Afterwards it puts that one's `tensor` there.
#pragma once

#include "operator.h"
#include "output.h"
#include "plan.h"

namespace opsmith {
namespace rule {

// Generated code calls those of these that apply, in this order.
void fill(detail::Frame& frame, detail::Description& result, Scalar value);
void leave_open(detail::Frame& frame, detail::Description& result, std::initializer_list<Dynamic>);
void accumulate(detail::Frame& frame, detail::Description& result, int slot);

}  // namespace rule

namespace detail {

struct PendingOutput {
  // Gives a new tensor, which has been filled if the plan says so.
  using Allocate = const Tensor&(void* context, const Description& description, Ints shape);

  // `provided` is null if the plan is open.
  PendingOutput(const Description* description, const Tensor* provided, Allocate*, void* context);

  // Raises unless the kernel has asked for its memory.
  void check_allocated() const;

  const Description& description;
  const Tensor* tensor;
  Allocate* allocate;
  void* context;
  const void* thread;
  bool is_allocated = false;
};

}  // namespace detail
}  // namespace opsmith
