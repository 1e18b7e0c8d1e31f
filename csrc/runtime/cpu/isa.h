// The instruction sets that hot loops are compiled for, and the choice among them.
#pragma once

namespace opsmith::cpu {

// Baseline is what the compiler targets by default: SSE2 on x86-64, and NEON on 64-bit Arm.
enum class Isa { Baseline, Avx2, Avx512 };

// The best that the processor has, or a lesser one that OPSMITH_ISA names.
extern const Isa active_isa;

template <class T>
T for_active_isa(T baseline, T avx2, T avx512) {
  return active_isa == Isa::Avx512 ? avx512 : active_isa == Isa::Avx2 ? avx2 : baseline;
}

}  // namespace opsmith::cpu

// The address of a function that each_isa.h has compiled, for the active instruction set.
#ifdef __x86_64__
#define OPSMITH_FOR_ISA(...)                                             \
  ::opsmith::cpu::for_active_isa(&::opsmith::cpu::baseline::__VA_ARGS__, \
                                 &::opsmith::cpu::avx2::__VA_ARGS__,     \
                                 &::opsmith::cpu::avx512::__VA_ARGS__)
#else
#define OPSMITH_FOR_ISA(...) (&::opsmith::cpu::baseline::__VA_ARGS__)
#endif
