// Compiles the file that OPSMITH_ISA_SOURCE names once for each instruction set, each time in a
// namespace of its own and with OPSMITH_VECTOR_BYTES set. That file includes nothing.
//
// Only functions that are defined in those namespaces get the wider instructions. Whatever they
// call is either inlined or baseline code, so the linker has no wrong copy to choose.
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "isa.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define OPSMITH_VECTOR_BYTES 16
namespace opsmith::cpu::baseline {
#include OPSMITH_ISA_SOURCE
}
#undef OPSMITH_VECTOR_BYTES

#ifdef __x86_64__

// clang-format off
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma,f16c"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma,f16c")
#endif
#define OPSMITH_VECTOR_BYTES 32
namespace opsmith::cpu::avx2 {
#include OPSMITH_ISA_SOURCE
}
#undef OPSMITH_VECTOR_BYTES

#ifdef __clang__
#pragma clang attribute pop
#pragma clang attribute push(__attribute__((target("avx2,fma,f16c,avx512f,avx512dq,avx512bw,avx512vl"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,avx512bw,avx512vl,prefer-vector-width=512")
#endif
#define OPSMITH_VECTOR_BYTES 64
namespace opsmith::cpu::avx512 {
#include OPSMITH_ISA_SOURCE
}
#undef OPSMITH_VECTOR_BYTES

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
// clang-format on

#endif

#undef OPSMITH_ISA_SOURCE
