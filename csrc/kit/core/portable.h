// What GCC and Clang have built in, each with its counterpart in standard C++.
// The builtins spare every file of every library <atomic> and <cmath>.
#pragma once

#include <cstdint>
#include <type_traits>

// OPSMITH_STANDARD_CPP has these compilers build what any other does, so that it can be tested.
#if defined(__GNUC__) && !defined(OPSMITH_STANDARD_CPP)
#define OPSMITH_GNU_OR(builtin, standard) builtin
#else
#define OPSMITH_GNU_OR(builtin, standard) standard
#define OPSMITH_LACKS_BUILTINS
#include <atomic>
#include <cmath>
#endif

namespace opsmith::detail {

enum MemoryOrder { kRelaxed = 0, kAcquire = 2, kRelease = 3, kAcquireRelease = 4, kSequential = 5 };

#ifdef OPSMITH_LACKS_BUILTINS
static_assert(kAcquire == int(std::memory_order_acquire) &&
              kSequential == int(std::memory_order_seq_cst));
#else
static_assert(kAcquire == __ATOMIC_ACQUIRE && kSequential == __ATOMIC_SEQ_CST);
#endif

// Atomic operations on plain integers and pointers. Those that change one give its old value.
namespace atomic {

template <MemoryOrder O, class T>
T load(const T& place) {
  return OPSMITH_GNU_OR(__atomic_load_n(&place, O),
                        std::atomic_ref(const_cast<T&>(place)).load(std::memory_order(O)));
}

template <MemoryOrder O, class T>
void store(T& place, std::type_identity_t<T> value) {
  OPSMITH_GNU_OR(__atomic_store_n(&place, value, O),
                 std::atomic_ref(place).store(value, std::memory_order(O)));
}

template <MemoryOrder O, class T>
T exchange(T& place, std::type_identity_t<T> value) {
  return OPSMITH_GNU_OR(__atomic_exchange_n(&place, value, O),
                        std::atomic_ref(place).exchange(value, std::memory_order(O)));
}

template <MemoryOrder O, class T>
T add(T& place, std::type_identity_t<T> value) {
  return OPSMITH_GNU_OR(__atomic_fetch_add(&place, value, O),
                        std::atomic_ref(place).fetch_add(value, std::memory_order(O)));
}

template <MemoryOrder O, class T>
T subtract(T& place, std::type_identity_t<T> value) {
  return OPSMITH_GNU_OR(__atomic_fetch_sub(&place, value, O),
                        std::atomic_ref(place).fetch_sub(value, std::memory_order(O)));
}

// Stores `value` if the place holds `expected`. Otherwise `expected` gets what it does hold.
template <class T>
bool replace(T& place, T& expected, std::type_identity_t<T> value) {
  return OPSMITH_GNU_OR(
      __atomic_compare_exchange_n(&place, &expected, value, false, kSequential, kSequential),
      std::atomic_ref(place).compare_exchange_strong(expected, value));
}

}  // namespace atomic

// Each of these three says whether the true result does not fit. It stores the wrapped one.

inline bool add_overflows(std::int64_t a, std::int64_t b, std::int64_t& sum) {
  return OPSMITH_GNU_OR(__builtin_add_overflow(a, b, &sum),
                        ((sum = std::int64_t(std::uint64_t(a) + b)) < a) != (b < 0));
}

inline bool subtract_overflows(std::int64_t a, std::int64_t b, std::int64_t& difference) {
  return OPSMITH_GNU_OR(__builtin_sub_overflow(a, b, &difference),
                        ((difference = std::int64_t(std::uint64_t(a) - b)) > a) != (b < 0));
}

inline bool multiply_overflows(std::int64_t a, std::int64_t b, std::int64_t& product) {
  return OPSMITH_GNU_OR(__builtin_mul_overflow(a, b, &product),
                        (product = std::int64_t(std::uint64_t(a) * b),
                         a == -1 ? b == INT64_MIN : a != 0 && product / a != b));
}

inline double whole_part(double value) {
  return OPSMITH_GNU_OR(__builtin_trunc, std::trunc)(value);
}

// Keeps a loop from becoming a call of memmove or memset, which costs more for a few items.
inline void keep_as_loop() { OPSMITH_GNU_OR(asm(""), ); }

}  // namespace opsmith::detail
