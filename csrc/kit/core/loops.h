// Loops over strided tensors. They broadcast, merge dimensions and use threads.
#pragma once

#include <cstdint>
#include <utility>

#include "tensor.h"
#include "view.h"

namespace opsmith {
namespace detail {

inline constexpr std::size_t kMostOperands = 16;

struct Operand {
  char* data;
  Ints shape;
  Ints strides;
  DType dtype;
  DType wanted;              // What the loop's body reads it as.
  bool is_from_cpu = false;  // Known only for a Tensor. A device takes such an operand by value.
};

template <class T>
Operand operand(View<T> view) {
  auto* data = reinterpret_cast<char*>(const_cast<std::remove_const_t<T>*>(view.data()));
  return {data, view.shape(), view.strides(), dtype_of<T>, dtype_of<T>};
}

inline Operand operand(const Tensor& tensor, DType wanted) {
  return {impl(tensor).data(), tensor.shape(), tensor.strides(),
          tensor.dtype(),      wanted,         place_of(tensor).is_cpu()};
}

inline Operand output(const Tensor& tensor) {
  return {writable_data(tensor), tensor.shape(), tensor.strides(), tensor.dtype(), tensor.dtype()};
}

void copy_on_cpu(const Tensor& target, const Tensor& source);

// Set while a kernel is given tensors without values, and then called in place of copying one.
using CopyObserver = void (*)(const Tensor& target);
extern constinit thread_local CopyObserver copy_without_values;

// Handles `count` positions. It has each operand's first address, and its step in bytes.
using Body = void (*)(const void* context, char* const* data, const std::int64_t* steps,
                      std::int64_t count);

void run_elementwise(std::span<const Operand> operands, Body body, const void* context);

struct RowLayout {
  std::int64_t size;
  std::int64_t stride;
};

// Fills in `rows`, one for each operand, before the body first runs.
void run_rows(std::span<const Operand> operands, std::int64_t dim, RowLayout* rows, Body body,
              const void* context);

// The body gets the first address of each item, for the positions in the first `ndim` dimensions.
void run_batches(std::span<const Operand> operands, std::int64_t ndim, Body body,
                 const void* context);

template <class T>
struct Converted {
  const Tensor& tensor;
};

template <class T>
Operand operand(Converted<T> input) {
  return operand(input.tensor, dtype_of<T>);
}

template <class Function, class Result, class... Inputs, std::size_t... I>
void apply(const Function& shared, char* const* data, const std::int64_t* steps, std::int64_t count,
           std::index_sequence<I...>) {
  // Local copies tell the compiler that writing a result changes none of these.
  const Function function = shared;
  char* const first[] = {data[0], data[I + 1]...};
  if (steps[0] == sizeof(Result) && ((steps[I + 1] == sizeof(Inputs)) && ...)) {
    for (std::int64_t i = 0; i < count; ++i) {
      reinterpret_cast<Result*>(first[0])[i] =
          function(reinterpret_cast<const Inputs*>(first[I + 1])[i]...);
    }
  } else {
    for (std::int64_t i = 0; i < count; ++i) {
      *reinterpret_cast<Result*>(first[0] + i * steps[0]) =
          function(*reinterpret_cast<const Inputs*>(first[I + 1] + i * steps[I + 1])...);
    }
  }
}

template <class Function, class... T>
struct RowLoop {
  const Function& function;
  RowLayout rows[sizeof...(T)];

  template <std::size_t... I>
  void run(char* const* data, const std::int64_t* steps, std::int64_t count,
           std::index_sequence<I...>) const {
    for (std::int64_t i = 0; i < count; ++i) {
      function(
          Row<T>(reinterpret_cast<T*>(data[I] + i * steps[I]), rows[I].size, rows[I].stride)...);
    }
  }
};

}  // namespace detail

// An input of `elementwise` that is read as T, whatever its dtype. No whole copy is made.
template <class T>
detail::Converted<T> converted(const Tensor& tensor) {
  detail::check_has_values(tensor);
  return {tensor};
}

// Sets each element of `result` to `function` of the inputs' elements, which are broadcast to its
// shape. An input is a View, or `converted<T>(tensor)`.
template <class Function, class Result, template <class> class... Input, class... T>
void elementwise(Function function, View<Result> result, Input<T>... inputs) {
  static_assert(!std::is_const_v<Result>, "the result must be a mutable view");
  static_assert(sizeof...(T) < detail::kMostOperands, "too many inputs");
  const detail::Operand operands[] = {detail::operand(result), detail::operand(inputs)...};
  detail::run_elementwise(
      operands,
      [](const void* context, char* const* data, const std::int64_t* steps, std::int64_t count) {
        detail::apply<Function, Result, T...>(*static_cast<const Function*>(context), data, steps,
                                              count, std::index_sequence_for<T...>());
      },
      &function);
}

// Calls `function` with one Row of each view, for every row that lies along `dim` of the first.
// The views must agree in their other dimensions. One that lacks `dim` gives rows of length 1.
template <class Function, class... T>
void for_each_row(std::int64_t dim, Function function, View<T>... views) {
  static_assert(sizeof...(T) >= 1 && sizeof...(T) <= detail::kMostOperands, "wrong view count");
  using Loop = detail::RowLoop<Function, T...>;
  Loop loop{function, {}};
  const detail::Operand operands[] = {detail::operand(views)...};
  detail::run_rows(
      operands, dim, loop.rows,
      [](const void* context, char* const* data, const std::int64_t* steps, std::int64_t count) {
        static_cast<const Loop*>(context)->run(data, steps, count, std::index_sequence_for<T...>());
      },
      &loop);
}

// Copies `source`, broadcast and converted, into `target`. The two must not overlap.
void copy(const Tensor& target, const Tensor& source);

void fill(const Tensor& target, Scalar value);

}  // namespace opsmith
