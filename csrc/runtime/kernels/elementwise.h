// Turns a functor into a kernel, on whichever back end compiles this folder.
#pragma once

#include "base/tensors.h"
#include "kernels.h"
#include "map.h"
#include "maths/temporaries.h"

namespace opsmith {

inline detail::Operand target_of(const Tensor& tensor) { return detail::output(tensor); }

template <class T>
detail::Operand target_of(View<T> view) {
  return detail::operand(view);
}

// A 16-bit float computes as a float, so another dtype would otherwise not be rounded to it.
template <class T>
decltype(auto) rounded_to(const Tensor& tensor) {
  if constexpr (Half<T>) {
    return with_dtype(tensor, dtype_of<T>);
  } else {
    return (tensor);
  }
}

template <class T, class>
using Each = T;

// Sets `result` to the functor of the inputs, all read as T.
template <class T, class Functor, class Target, class... Inputs>
void map(const Functor& functor, const Target& result, const Inputs&... inputs) {
  using C = Compute<T>;
  using Result = std::invoke_result_t<Functor, Each<C, Inputs>...>;
  detail::Operand target = target_of(result);
  target.wanted = dtype_of<Result>;
  backend::apply<Result, Each<C, Inputs>...>(
      functor, target, detail::operand(rounded_to<T>(inputs), dtype_of<C>)...);
}

// Sets each element of `result` to the functor of its position in row-major order.
template <class Functor>
void generate(const Functor& functor, const Tensor& result) {
  using T = std::invoke_result_t<Functor, std::int64_t>;
  const bool is_direct = result.dtype() == dtype_of<T> && result.is_contiguous();
  const Tensor values = is_direct ? result : scratch(result.shape(), dtype_of<T>);
  backend::generate(functor, values.view<T>().data(), values.numel());
  if (!is_direct) copy(result, values);
}

}  // namespace opsmith

// The kernel of an operator that is nothing but its functor.
#define OPSMITH_UNARY(kernel, Functor, Result)     \
  template <class T>                               \
  void kernel(const Tensor& self, Result result) { \
    map<T>(functor::Functor(), result, self);      \
  }                                                \
  OPSMITH_INSTANTIATE(kernel)

#define OPSMITH_BINARY(kernel, Functor, Result)                         \
  template <class T>                                                    \
  void kernel(const Tensor& self, const Tensor& other, Result result) { \
    map<T>(functor::Functor(), result, self, other);                    \
  }                                                                     \
  OPSMITH_INSTANTIATE(kernel)
