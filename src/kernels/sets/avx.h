// What AVX2 and AVX-VNNI share: everything but dot(). Include it after REGARD_BEGIN_TARGET.
#pragma once

#include "kernels/generic/kernel_set.h"

namespace regard {

// `Set` keeps the two files' copies, compiled for different processors, apart at link time.
template <class Set>
struct Avx {
  using Floats = float __attribute__((vector_size(32)));
  using Ints = int __attribute__((vector_size(32)));
  using Shorts = short __attribute__((vector_size(32)));
  using Bytes = signed char __attribute__((vector_size(32)));
  static constexpr int kLanes = 8, kTileVectors = 2;

  static REGARD_INLINE Floats fma(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
  static REGARD_INLINE Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
  static REGARD_INLINE Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
  static REGARD_INLINE Floats widen(const std::uint16_t* x) {
    return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(x)));
  }
  static REGARD_INLINE void narrow(Ints x, void* out) {
    const __m256i low_bytes = _mm256_shuffle_epi8(__m256i(x), _mm256_set1_epi32(0x0C080400));
    _mm_storeu_si64(out, _mm_unpacklo_epi32(_mm256_castsi256_si128(low_bytes),
                                            _mm256_extracti128_si256(low_bytes, 1)));
  }
  static REGARD_INLINE std::uint64_t at_least(Floats a, Floats b) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GE_OQ));
  }
  static REGARD_INLINE std::uint64_t nonzero_bits(Bytes x) {
    return static_cast<std::uint32_t>(~_mm256_movemask_epi8(__m256i(x == 0)));
  }
};

}  // namespace regard
