#if defined(__x86_64__)
#include <immintrin.h>

#include "kernels/sets/target.h"

REGARD_BEGIN_TARGET("avx2,fma,f16c,popcnt,avxvnni")
#include "kernels/sets/avx.h"

namespace regard {
namespace {

struct AvxVnni : Avx<AvxVnni> {
  static constexpr int kTileRows = 6, kLevels = 255;

  static REGARD_INLINE Ints dot(Ints sums, Ints inputs, Ints weights) {
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(inputs), "x"(weights));
    return sums;
  }
};

}  // namespace

extern const KernelSet kAvxVnniKernels = generic::kernel_set<AvxVnni>("avxvnni");

}  // namespace regard
REGARD_END_TARGET
#endif
