// Functors that give an element from its position.
#pragma once

#include "arithmetic.h"

namespace opsmith::functor {

template <class T>
struct Progression {
  T start, step;
  OPSMITH_FUNCTION T operator()(std::int64_t i) const { return Add()(start, Mul()(step, T(i))); }
};

// From the nearer end, so that both ends are exact.
template <class T>
struct Spaced {
  T start, end, step;
  std::int64_t count;
  OPSMITH_FUNCTION T operator()(std::int64_t i) const {
    if (i == 0 || i == count - 1) return i == 0 ? start : end;
    return i < count / 2 ? start + step * double(i) : end - step * double(count - 1 - i);
  }
};

struct Between {
  std::int64_t first, last;
  OPSMITH_FUNCTION bool operator()(std::int64_t i) const { return first <= i && i <= last; }
};

// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): 128 random bits for each position.
struct Philox {
  std::uint64_t seed, first;

  struct Bits {
    std::uint64_t high, low;
  };

  OPSMITH_FUNCTION Bits operator()(std::int64_t i) const {
    constexpr std::uint64_t kWord = 0xFFFF'FFFF;
    // Words are held in 64 bits, which is how vector units multiply them.
    std::uint64_t a = (first + i) & kWord, b = (first + i) >> 32, c = 0, d = 0;
    std::uint32_t key0 = std::uint32_t(seed), key1 = std::uint32_t(seed >> 32);
    OPSMITH_UNROLL
    for (int round = 0; round < 10; ++round) {
      const std::uint64_t left = 0xD251'1F53 * a, right = 0xCD9E'8D57 * c;
      a = (right >> 32) ^ b ^ key0, b = right & kWord;
      c = (left >> 32) ^ d ^ key1, d = left & kWord;
      key0 += 0x9E37'79B9, key1 += 0xBB67'AE85;
    }
    return {a << 32 | b, c << 32 | d};
  }
};

// Steps of 2 ** -digits from 0, scaled to an interval. `greatest` keeps rounding off its end.
template <class T>
struct Uniform {
  Philox philox;
  int digits;
  T start, step, greatest;
  OPSMITH_FUNCTION T operator()(std::int64_t i) const {
    const T value = start + step * T(std::int64_t(philox(i).high >> (64 - digits)));
    return value < greatest ? value : greatest;
  }
};

// With 128 bits, the bias of the multiplication is at most 2 ** -64.
struct UniformInteger {
  Philox philox;
  std::uint64_t start, count;
  OPSMITH_FUNCTION std::int64_t operator()(std::int64_t i) const {
    using Wide = unsigned __int128;
    const auto [high, low] = philox(i);
    return std::int64_t(start +
                        std::uint64_t((Wide(high) * count + (Wide(low) * count >> 64)) >> 64));
  }
};

}  // namespace opsmith::functor
