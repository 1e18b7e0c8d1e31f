#include "elementwise.h"
#include "maths/sequences.h"

namespace opsmith {

template <class T>
void arange_start_step_kernel(Scalar start, Scalar end, Scalar step, std::optional<DType>,
                              std::optional<Layout>, std::optional<Device>, bool, bool,
                              View<T> result) {
  if (result.numel() == 0) return;
  check_fits(start, dtype_of<T>);
  if (rule::is_exact(rule::promote(start, step)) &&
      (Integral<T> || start.dtype() != DType::UInt64)) {
    const functor::Progression<std::int64_t> values{start.to<std::int64_t>(),
                                                    step.to<std::int64_t>()};
    const std::int64_t last = values(result.numel() - 1);
    const bool is_large = last < 0 && start.to<double>() >= 0 && end.to<double>() >= 0;
    check_fits(is_large ? Scalar(std::uint64_t(last)) : Scalar(last), dtype_of<T>);
    if (Integral<T> || !is_large) return generate(values, borrowed(result));
  }
  const functor::Progression<double> values{start.to<double>(), step.to<double>()};
  check_fits(values(result.numel() - 1), dtype_of<T>);
  generate(values, borrowed(result));
}
OPSMITH_INSTANTIATE(arange_start_step_kernel);

template <class T>
void arange_kernel(Scalar end, OPSMITH_OPTIONS, View<T> result) {
  arange_start_step_kernel(0, end, 1, std::nullopt, layout, std::nullopt, pin_memory, false,
                           result);
}
OPSMITH_INSTANTIATE(arange_kernel);

template <class T>
void linspace_kernel(const Tensor& start, const Tensor& end, std::int64_t steps,
                     std::optional<DType>, std::optional<Layout>, std::optional<Device>, bool, bool,
                     View<T> result) {
  using Wide = std::conditional_t<Complex<T>, Widest<T>, double>;
  const auto read = [](const Tensor& bound) {
    OPSMITH_CHECK(bound.ndim() == 0, "an end must have no dimensions, but has the shape ",
                  bound.shape());
    const Scalar value = scalar_of(bound);
    check_fits(value, dtype_of<T>);
    return value.to<Wide>();
  };
  const Wide first = read(start), last = read(end);
  const double gaps = double(steps - 1);
  const Wide step =
      is_nan((last - first) * 0.0) ? last / gaps - first / gaps : (last - first) / gaps;
  generate(functor::Spaced<Wide>{first, last, step, steps}, borrowed(result));
}
OPSMITH_INSTANTIATE(linspace_kernel);

}  // namespace opsmith
