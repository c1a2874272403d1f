#if defined(__x86_64__)
#include <immintrin.h>

#include "kernels/sets/target.h"

REGARD_BEGIN_TARGET("avx2,fma,f16c,popcnt")
#include "kernels/sets/avx.h"

namespace regard {
namespace {

struct Avx2 : Avx<Avx2> {
  // Two products are added in 16 bits, which 7-bit inputs cannot overflow.
  static constexpr int kTileRows = 4, kLevels = 127;

  static REGARD_INLINE Ints dot(Ints sums, Ints inputs, Ints weights) {
    const __m256i pairs = _mm256_maddubs_epi16(__m256i(inputs), __m256i(weights));
    sums += Ints(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    asm("" : "+x"(sums));  // or GCC does all the products first, and spills them
    return sums;
  }
};

}  // namespace

extern const KernelSet kAvx2Kernels = generic::kernel_set<Avx2>("avx2");

}  // namespace regard
REGARD_END_TARGET
#endif
