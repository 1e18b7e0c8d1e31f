// What a reduction does. A reducer folds elements of the type Input into a State:
//
//   start(seed)              the state before any element
//   step(state, x, position) the state after one more
//   merge(a, b)              the state of both runs of elements, which share a seed
//   finish(state)            the result
#pragma once

#include "maths.h"

namespace opsmith::reducer {

// A sum that carries its own rounding error along.
template <class T>
struct Compensated {
  T sum, error;

  OPSMITH_FUNCTION Compensated operator+(T x) const {
    const T total = sum + x, part = total - sum;
    return {total, error + ((sum - (total - part)) + (x - part))};
  }
  OPSMITH_FUNCTION Compensated operator+(Compensated other) const {
    return Compensated{sum, error + other.error} + other.sum;
  }
  // The error is NaN once the sum is not finite.
  OPSMITH_FUNCTION explicit operator T() const { return is_nan(error) ? sum : sum + error; }
};

struct Plain {
  using Seed = bool;
  static constexpr bool kUsesPositions = false;
};

// Floats add up in double, and doubles with compensation.
template <class T>
struct Sum : Plain {
  using Input = T;
  using Output = Widest<T>;
  using State = std::conditional_t<sizeof(Real<T>) == 8, Compensated<Output>, Output>;

  double divisor = 1;

  OPSMITH_FUNCTION State start(Seed) const { return State{}; }
  OPSMITH_FUNCTION State step(State state, T x, std::int64_t) const {
    return state + convert<Output>(x);
  }
  OPSMITH_FUNCTION State merge(State a, State b) const { return a + b; }
  OPSMITH_FUNCTION Output finish(State state) const {
    return divisor == 1 ? Output(state) : Output(state) / divisor;
  }
};

// Joins elements with a functor, for which the order does not matter.
template <class Functor, class T, class Wide = T>
struct Fold : Plain {
  using Input = T;
  using Output = Wide;
  using State = Wide;

  State identity;

  OPSMITH_FUNCTION State start(Seed) const { return identity; }
  OPSMITH_FUNCTION State step(State state, T x, std::int64_t) const {
    return merge(state, convert<Wide>(x));
  }
  OPSMITH_FUNCTION State merge(State a, State b) const { return Functor()(a, b); }
  OPSMITH_FUNCTION Output finish(State state) const { return state; }
};

// Whether some element is not 0, or with `Wanted` false, whether none is 0.
template <bool Wanted>
struct Finds : Plain {
  using Input = bool;
  using Output = bool;
  using State = std::uint8_t;

  OPSMITH_FUNCTION State start(Seed) const { return 0; }
  OPSMITH_FUNCTION State step(State state, std::uint8_t x, std::int64_t) const {
    return state | ((x != 0) == Wanted);
  }
  OPSMITH_FUNCTION State merge(State a, State b) const { return a | b; }
  OPSMITH_FUNCTION Output finish(State state) const { return (state != 0) == Wanted; }
};

template <class T, bool Greatest>
inline constexpr T kWorst =
    Floating<T> ? T((Greatest ? -1 : 1) * std::numeric_limits<T>::infinity())
    : Greatest  ? std::numeric_limits<T>::min()
                : std::numeric_limits<T>::max();

// NaN beats every number.
template <bool Greatest, class T>
OPSMITH_FUNCTION bool beats(T a, T b) {
  return (Greatest ? a > b : a < b) | (is_nan(a) & !is_nan(b));
}

template <class T, bool Greatest>
struct Extreme : Plain {
  using Input = T;
  using Output = T;
  using State = T;

  OPSMITH_FUNCTION State start(Seed) const { return kWorst<T, Greatest>; }
  OPSMITH_FUNCTION State step(State state, T x, std::int64_t) const { return merge(state, x); }
  OPSMITH_FUNCTION State merge(State a, State b) const { return beats<Greatest>(b, a) ? b : a; }
  OPSMITH_FUNCTION Output finish(State state) const { return state; }
};

// The first position of the extreme.
template <class T, bool Greatest>
struct Place : Plain {
  static constexpr bool kUsesPositions = true;
  using Input = T;
  using Output = std::int64_t;
  struct State {
    T value;
    std::int64_t position;
  };

  OPSMITH_FUNCTION State start(Seed) const { return {kWorst<T, Greatest>, INT64_MAX}; }
  OPSMITH_FUNCTION State step(State state, T x, std::int64_t position) const {
    return merge(state, {x, position});
  }
  OPSMITH_FUNCTION State merge(State a, State b) const {
    const bool wins = b.position < a.position ? !beats<Greatest>(a.value, b.value)
                                              : beats<Greatest>(b.value, a.value);
    return wins ? b : a;
  }
  OPSMITH_FUNCTION Output finish(State state) const { return state.position; }
};

// A root of the sum of powers of the distances from the seed.
template <class T, bool IsSquare>
struct Moment {
  static constexpr bool kUsesPositions = false;
  using Input = T;
  using Output = double;
  using Seed = Widest<T>;
  struct State {
    Seed centre;
    Compensated<double> total;
  };

  double power, divisor, root;

  OPSMITH_FUNCTION double term(Seed centre, T x) const {
    const Seed offset = convert<Seed>(x) - centre;
    if constexpr (IsSquare && Complex<T>) {
      return offset.real() * offset.real() + offset.imag() * offset.imag();
    } else if constexpr (IsSquare) {
      return offset * offset;
    } else {
      const double distance = mathlib::abs(offset);
      return power == 0 ? distance != 0 : power == 1 ? distance : mathlib::pow(distance, power);
    }
  }

  OPSMITH_FUNCTION State start(Seed seed) const { return {seed, {}}; }
  OPSMITH_FUNCTION State step(State state, T x, std::int64_t) const {
    return {state.centre, state.total + term(state.centre, x)};
  }
  OPSMITH_FUNCTION State merge(State a, State b) const { return {a.centre, a.total + b.total}; }
  OPSMITH_FUNCTION Output finish(State state) const {
    const double mean = double(state.total) / divisor;
    return root == 1 ? mean : root == 2 ? mathlib::sqrt(mean) : mathlib::pow(mean, 1 / root);
  }
};

}  // namespace opsmith::reducer
