// Finds the elements of strided operands from a position, within a kernel.
#pragma once

#include "kit/core/walk.h"
#include "maths/numbers.h"

namespace opsmith::cuda {

// A division of 32 bits is several times as quick.
OPSMITH_FUNCTION std::int64_t quotient(std::int64_t a, std::int64_t b) {
  return (a | b) >> 32 ? a / b : std::uint32_t(a) / std::uint32_t(b);
}

// A walk that fits among a kernel's parameters.
template <int Operands>
struct Positions {
  static constexpr int kMostDims = 24;

  explicit Positions(const detail::Walk& walk)
      : count(walk.numel()), ndim(static_cast<int>(walk.dims().size())) {
    if (ndim > kMostDims)
      OPSMITH_RAISE(NotImplemented, "on CUDA, at most ", kMostDims,
                    " dimensions can lie apart in memory");
    for (int at = 0; at < ndim; ++at) {
      sizes[at] = walk.dims()[at].size;
      for (int i = 0; i < Operands; ++i) steps[at][i] = walk.dims()[at].steps[i];
    }
  }

  // Adds each operand's distance from the first position to this one.
  OPSMITH_FUNCTION void locate(std::int64_t position, std::int64_t (&offsets)[Operands]) const {
    for (int at = 0; at < ndim; ++at) {
      const std::int64_t rest = at + 1 < ndim ? quotient(position, sizes[at]) : 0;
      OPSMITH_UNROLL
      for (int i = 0; i < Operands; ++i) offsets[i] += (position - rest * sizes[at]) * steps[at][i];
      position = rest;
    }
  }

  std::int64_t count;
  int ndim;
  std::int64_t sizes[kMostDims] = {};
  std::int64_t steps[kMostDims][Operands] = {};
};

// The positions of operands that are broadcast to the first.
template <int Operands>
Positions<Operands> positions_of(const detail::Operand (&operands)[Operands]) {
  detail::Walk walk(operands);
  walk.broadcast();
  if (walk.numel()) walk.merge();
  return Positions<Operands>(walk);
}

// How T lies in memory, where a complex number is aligned only as its parts are.
template <class T>
using Stored = std::conditional_t<Complex<T>, detail::ComplexPair<Real<T>>, Raw<T>>;

template <class T>
OPSMITH_FUNCTION T read(const char* address) {
  return convert<T>(*reinterpret_cast<const Stored<T>*>(address));
}

template <class T>
OPSMITH_FUNCTION void write(char* address, T value) {
  *reinterpret_cast<Stored<T>*>(address) = convert<Stored<T>>(value);
}

// Broadcasts and converts, on the device. A source from the CPU has one element.
void copy(detail::Operand target, detail::Operand source);

}  // namespace opsmith::cuda
