// An element's value follows from the seed, the counter and its place in row-major order alone.
#include "base/generator.h"
#include "elementwise.h"
#include "maths/maths.h"
#include "maths/sequences.h"

namespace opsmith {
namespace {

using Source = std::optional<Generator>;
using Format = std::optional<MemoryFormat>;

functor::Philox reserve(Source source, std::int64_t count) {
  const Generator generator = source.value_or(Generator(default_generator_state));
  return {generator.seed(), generator.advance(count)};
}

int digits_of(DType dtype) {
  return dtype == DType::BFloat16  ? 8
         : dtype == DType::Float16 ? 11
         : dtype == DType::Float32 ? 24
                                   : 53;
}

// The greatest value of T below one that T holds.
template <class T>
Compute<T> just_below(Compute<T> value) {
  if constexpr (Half<T>) {
    T below(value);
    below.bits = value > 0 ? below.bits - 1 : value < 0 ? below.bits + 1 : 0x8001;
    return below;
  } else {
    return std::nextafter(value, -std::numeric_limits<T>::infinity());
  }
}

template <class T>
void draw_uniform(const Tensor& result, double from, double to, Source source) {
  if constexpr (Complex<T>) {
    draw_uniform<Real<T>>(real(result), from, to, source);
    draw_uniform<Real<T>>(imag(result), from, to, source);
  } else {
    using C = Compute<T>;
    const C low = convert<T>(from), high = convert<T>(to);
    OPSMITH_CHECK(from <= to && std::isfinite(high - low), "the interval from ", from, " to ", to,
                  " is reversed, or too wide for ", dtype_of<T>);
    const int digits = digits_of(dtype_of<T>);
    generate(functor::Uniform<C>{reserve(source, result.numel()), digits, low,
                                 std::ldexp(high - low, -digits),
                                 low == high ? low : just_below<T>(high)},
             result);
  }
}

template <class T>
void draw_normal(const Tensor& result, double mean, double deviation, Source source) {
  OPSMITH_CHECK(deviation >= 0, "'std' must be 0 or more, not ", deviation);
  if constexpr (Complex<T>) {
    draw_normal<Real<T>>(real(result), mean, deviation / std::sqrt(2.0), source);
    draw_normal<Real<T>>(imag(result), mean, deviation / std::sqrt(2.0), source);
  } else {
    using C = Compute<T>;
    const Tensor radii = scratch(result.shape(), dtype_of<C>),
                 angles = scratch(result.shape(), dtype_of<C>);
    // More digits than C has, since values near 0 make the tails.
    const C step = C(0x1p-62);
    generate(functor::Uniform<C>{reserve(source, result.numel()), 62, step, step, 1}, radii);
    draw_uniform<C>(angles, 0, 1, source);
    map<C>(functor::BoxMuller<C>{C(mean), C(deviation)}, result, radii, angles);
  }
}

void draw_integers(const Tensor& result, std::int64_t low, std::int64_t high, Source source) {
  const DType dtype = result.dtype();
  OPSMITH_CHECK(low < high, "'low' is ", low, ", and must be less than 'high', which is ", high);
  const std::int64_t most = dtype == DType::Bool ? 1 : std::int64_t{1} << digits_of(dtype);
  const bool holds = detail::category(dtype) == detail::Category::Integer
                         ? detail::fits(low, dtype) && detail::fits(high - 1, dtype)
                         : low >= (dtype == DType::Bool ? 0 : -most) && high - 1 <= most;
  OPSMITH_CHECK(holds && !is_complex(result), dtype, " cannot hold each whole number from ", low,
                " to ", high - 1);
  generate(functor::UniformInteger{reserve(source, result.numel()), std::uint64_t(low),
                                   std::uint64_t(high) - std::uint64_t(low)},
           result);
}

}  // namespace

template <class T>
void uniform_kernel(View<T> self, double from, double to, Source source) {
  draw_uniform<T>(borrowed(self), from, to, source);
}
OPSMITH_INSTANTIATE(uniform_kernel);

template <class T>
void normal_kernel(View<T> self, double mean, double deviation, Source source) {
  draw_normal<T>(borrowed(self), mean, deviation, source);
}
OPSMITH_INSTANTIATE(normal_kernel);

template <class T>
void rand_kernel(Ints, Source source, OPSMITH_OPTIONS, View<T> result) {
  check_options(layout, pin_memory);
  uniform_kernel(result, 0, 1, source);
}
OPSMITH_INSTANTIATE(rand_kernel);

template <class T>
void randn_kernel(Ints, Source source, OPSMITH_OPTIONS, View<T> result) {
  check_options(layout, pin_memory);
  normal_kernel(result, 0, 1, source);
}
OPSMITH_INSTANTIATE(randn_kernel);

template <class T>
void rand_like_kernel(const Tensor&, Source source, OPSMITH_OPTIONS, Format, View<T> result) {
  check_options(layout, pin_memory);
  uniform_kernel(result, 0, 1, source);
}
OPSMITH_INSTANTIATE(rand_like_kernel);

template <class T>
void randn_like_kernel(const Tensor&, Source source, OPSMITH_OPTIONS, Format, View<T> result) {
  check_options(layout, pin_memory);
  normal_kernel(result, 0, 1, source);
}
OPSMITH_INSTANTIATE(randn_like_kernel);

void randint_kernel(std::int64_t high, Ints, Source source, OPSMITH_OPTIONS, const Tensor& result) {
  check_options(layout, pin_memory);
  draw_integers(result, 0, high, source);
}

void randint_low_kernel(std::int64_t low, std::int64_t high, Ints, Source source, OPSMITH_OPTIONS,
                        const Tensor& result) {
  check_options(layout, pin_memory);
  draw_integers(result, low, high, source);
}

void randint_like_kernel(const Tensor&, std::int64_t high, Source source, OPSMITH_OPTIONS, Format,
                         const Tensor& result) {
  check_options(layout, pin_memory);
  draw_integers(result, 0, high, source);
}

void randint_like_tensor_kernel(const Tensor&, const Tensor& high, Source source, OPSMITH_OPTIONS,
                                Format, const Tensor& result) {
  check_options(layout, pin_memory);
  check_fits(scalar_of(high), DType::Int64);
  draw_integers(result, 0, scalar_of(high).to<std::int64_t>(), source);
}

void randint_like_low_kernel(const Tensor&, std::int64_t low, std::int64_t high, Source source,
                             OPSMITH_OPTIONS, Format, const Tensor& result) {
  check_options(layout, pin_memory);
  draw_integers(result, low, high, source);
}

}  // namespace opsmith
