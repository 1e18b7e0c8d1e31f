// The instruction sets that hot loops are compiled for, and the choice among them.
#pragma once

#include "kit/core/isa.h"

namespace opsmith::cpu {

extern const Isa active_isa;

// Whether AVX-512 is active, and its gather beats a load for each lane.
extern const bool has_quick_gathers;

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
