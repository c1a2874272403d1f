#if defined(__aarch64__)
#include <arm_neon.h>

#include "kernels/sets/target.h"

#if defined(__clang__)
REGARD_BEGIN_TARGET("dotprod")
#else
REGARD_BEGIN_TARGET("arch=armv8.2-a+dotprod")
#endif
#include "kernels/sets/portable.h"

namespace regard {
namespace {

struct Neon : PlainVectors<Neon> {
  // The instruction takes two signed bytes, so inputs have 7 bits.
  static constexpr int kTileRows = 6, kTileVectors = 4, kLevels = 127;

  static REGARD_INLINE Ints dot(Ints sums, Ints inputs, Ints weights) {
    return vdotq_s32(sums, int8x16_t(inputs), int8x16_t(weights));
  }
  static REGARD_INLINE Floats fma(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
  static REGARD_INLINE Floats widen(const std::uint16_t* x) {
    return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(x)));
  }
};

}  // namespace

extern const KernelSet kNeonKernels = generic::kernel_set<Neon>("neon");

}  // namespace regard
REGARD_END_TARGET
#endif
