// A result whose size only the kernel knows.
#pragma once

#include <initializer_list>

#include "tensor.h"

namespace opsmith {
namespace detail {

struct PendingOutput;
const Tensor& allocate_output(PendingOutput& output, Ints sizes);

}  // namespace detail

// T is the element type, or Tensor if the result's dtype is in no group.
template <class T>
class Output {
 public:
  explicit Output(detail::PendingOutput& pending) : pending_(&pending) {}

  // Takes the rule's dynamic sizes, in order. Call it exactly once, on the kernel's own thread.
  auto allocate(Ints sizes) const {
    const Tensor& tensor = detail::allocate_output(*pending_, sizes);
    if constexpr (std::is_same_v<T, Tensor>) {
      return tensor;
    } else {
      return tensor.view<T>();
    }
  }
  auto allocate(std::initializer_list<std::int64_t> sizes) const {
    return allocate(Ints(sizes.begin(), sizes.size()));
  }

 private:
  detail::PendingOutput* pending_;
};

}  // namespace opsmith
