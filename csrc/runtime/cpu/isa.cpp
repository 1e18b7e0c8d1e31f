#include "isa.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace opsmith::cpu {
namespace {

// AVX512-FP16 marks Intel's cores from Sapphire Rapids on. AMD's gather in microcode, and so do
// Intel's earlier ones since the fix for Downfall.
bool has_avx512_fp16() {
#ifdef __x86_64__
  unsigned a, b, c, d;
  return __get_cpuid_count(7, 0, &a, &b, &c, &d) && d >> 23 & 1;
#else
  return false;
#endif
}

}  // namespace

const Isa active_isa = isa();
const bool has_quick_gathers = active_isa == Isa::Avx512 && has_avx512_fp16();

}  // namespace opsmith::cpu
