#if defined(__x86_64__)
// GCC 12 warns about the deliberately undefined registers in its own intrinsics.
#pragma GCC diagnostic ignored "-Wuninitialized"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>

#include "kernels/sets/target.h"

REGARD_BEGIN_TARGET("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,fma,f16c,bmi,popcnt")
#include "kernels/generic/kernel_set.h"

namespace regard {
namespace {

struct Avx512Vnni {
  using Floats = float __attribute__((vector_size(64)));
  using Ints = int __attribute__((vector_size(64)));
  using Shorts = short __attribute__((vector_size(64)));
  using Bytes = signed char __attribute__((vector_size(64)));
  static constexpr int kLanes = 16, kTileRows = 6, kTileVectors = 4, kLevels = 255;

  // As an intrinsic, GCC copies every sum to another register and back.
  static REGARD_INLINE Ints dot(Ints sums, Ints inputs, Ints weights) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(inputs), "v"(weights));
    return sums;
  }
  static REGARD_INLINE Floats fma(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
  static REGARD_INLINE Floats max(Floats a, Floats b) { return _mm512_max_ps(a, b); }
  static REGARD_INLINE Floats min(Floats a, Floats b) { return _mm512_min_ps(a, b); }
  static REGARD_INLINE Floats widen(const std::uint16_t* x) {
    return _mm512_cvtph_ps(_mm256_loadu_epi16(x));
  }
  static REGARD_INLINE void narrow(Ints x, void* out) {
    _mm_storeu_epi8(out, _mm512_cvtepi32_epi8(__m512i(x)));
  }
  static REGARD_INLINE std::uint64_t at_least(Floats a, Floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ);
  }
  static REGARD_INLINE std::uint64_t nonzero_bits(Bytes x) {
    return _mm512_test_epi8_mask(__m512i(x), __m512i(x));
  }
};

}  // namespace

extern const KernelSet kAvx512VnniKernels = generic::kernel_set<Avx512Vnni>("avx512vnni");

}  // namespace regard
REGARD_END_TARGET
#endif
