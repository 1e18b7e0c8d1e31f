#include "isa.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace opsmith::cpu {
namespace {

Isa best_isa() {
#ifdef __x86_64__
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

Isa most_allowed() {
  const char* setting = std::getenv("OPSMITH_ISA");
  const std::string_view name = setting ? setting : "";
  return name == "baseline" ? Isa::Baseline : name == "avx2" ? Isa::Avx2 : Isa::Avx512;
}

}  // namespace

const Isa active_isa = std::min(best_isa(), most_allowed());

}  // namespace opsmith::cpu
