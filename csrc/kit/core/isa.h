// Wider instructions for a module that is built for the baseline.
#pragma once

#include <cstdlib>
#include <string_view>
#include <type_traits>

#if defined(__x86_64__) && defined(__GNUC__)
#define OPSMITH_HAS_X86_TARGETS 1
// A function with one of these may use that set's intrinsics. Call it only if `isa()` allows.
#define OPSMITH_TARGET_AVX2 [[gnu::target("avx2,fma,f16c")]]
#define OPSMITH_TARGET_AVX512 [[gnu::target("avx2,fma,f16c,avx512f,avx512dq,avx512bw,avx512vl")]]
#else
#define OPSMITH_HAS_X86_TARGETS 0
#endif

namespace opsmith {

// Baseline is what the compiler targets by default: SSE2 on x86-64, and NEON on 64-bit Arm.
enum class Isa { Baseline, Avx2, Avx512 };

namespace detail {

inline Isa best_isa() {
#if OPSMITH_HAS_X86_TARGETS
  __builtin_cpu_init();
  // Every processor with these two has F16C, which not every compiler can ask for.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Isa::Baseline;
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return has_avx512 ? Isa::Avx512 : Isa::Avx2;
#else
  return Isa::Baseline;
#endif
}

inline Isa find_isa() {
  const char* setting = std::getenv("OPSMITH_ISA");
  const std::string_view name = setting ? setting : "";
  const Isa most = name == "baseline" ? Isa::Baseline : name == "avx2" ? Isa::Avx2 : Isa::Avx512;
  return most < best_isa() ? most : best_isa();
}

template <int Bytes, class Function>
[[gnu::always_inline]] inline decltype(auto) call_with_width(const Function& function) {
  if constexpr (std::is_invocable_v<const Function&>) {
    return function();
  } else {
    return function(std::integral_constant<int, Bytes>());
  }
}

// Only what is inlined into these gets the wider instructions. All else stays baseline code, so the
// linker has no wrong copy of an inline function to choose.
#if OPSMITH_HAS_X86_TARGETS
template <class Function>
OPSMITH_TARGET_AVX2 [[gnu::flatten]] decltype(auto) with_avx2(const Function& function) {
  return call_with_width<32>(function);
}

template <class Function>
OPSMITH_TARGET_AVX512 [[gnu::flatten]] decltype(auto) with_avx512(const Function& function) {
  return call_with_width<64>(function);
}
#endif

}  // namespace detail

// The best that the processor has, or a lesser one that OPSMITH_ISA names.
inline Isa isa() {
  static const Isa found = detail::find_isa();
  return found;
}

// Compiles `function`, and what it calls, for each instruction set, and runs the one for `isa()`.
// It may take the size of a vector in bytes, as a std::integral_constant.
template <class Function>
decltype(auto) vectorized(const Function& function) {
#if OPSMITH_HAS_X86_TARGETS
  if (isa() == Isa::Avx512) return detail::with_avx512(function);
  if (isa() == Isa::Avx2) return detail::with_avx2(function);
#endif
  return detail::call_with_width<16>(function);
}

}  // namespace opsmith
