#include "kernels/sets/portable.h"

namespace regard {
namespace {

struct Portable : PlainVectors<Portable> {
  // Two products are added in 16 bits, which 7-bit inputs cannot overflow.
  static constexpr int kTileRows = 3, kTileVectors = 2, kLevels = 127;

  static REGARD_INLINE Ints dot(Ints sums, Ints inputs, Ints weights) {
    using UnsignedShorts = unsigned short __attribute__((vector_size(16)));
    using UnsignedInts = unsigned __attribute__((vector_size(16)));
    const Shorts even = (Shorts(inputs) & 0xFF) * (Shorts(UnsignedShorts(weights) << 8) >> 8);
    const Shorts odd = (Shorts(inputs) >> 8) * (Shorts(weights) >> 8);
    const auto pairs = Ints(even + odd);
    return sums + (Ints(UnsignedInts(pairs) << 16) >> 16) + (pairs >> 16);
  }
};

}  // namespace

extern const KernelSet kPortableKernels = generic::kernel_set<Portable>("portable");

}  // namespace regard
