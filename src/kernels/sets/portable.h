// The compiler's own 16-byte vectors, which it lowers to whatever a little-endian processor has.
#pragma once

#include "kernels/generic/kernel_set.h"

namespace regard {

// `Set` keeps copies that are compiled for different processors apart at link time.
template <class Set>
struct PlainVectors {
  using Floats = float __attribute__((vector_size(16)));
  using Ints = int __attribute__((vector_size(16)));
  using Shorts = short __attribute__((vector_size(16)));
  using Bytes = signed char __attribute__((vector_size(16)));
  static constexpr int kLanes = 4;

  static REGARD_INLINE Floats fma(Floats a, Floats b, Floats c) { return a * b + c; }
  static REGARD_INLINE Floats max(Floats a, Floats b) { return a > b ? a : b; }
  static REGARD_INLINE Floats min(Floats a, Floats b) { return a < b ? a : b; }
  static REGARD_INLINE Floats widen(const std::uint16_t* x) {
    const Ints bits{x[0], x[1], x[2], x[3]};
    const Floats magnitude = Floats((bits & 0x7FFF) << 13) * 0x1p112F;  // moves the exponent's bias
    return bits > 0x7FFF ? -magnitude : magnitude;
  }
  static REGARD_INLINE void narrow(Ints x, void* out) {
    REGARD_UNROLL
    for (int i = 0; i < kLanes; ++i) static_cast<std::uint8_t*>(out)[i] = x[i];
  }
  static REGARD_INLINE std::uint64_t at_least(Floats a, Floats b) {
    const Ints bits = (a >= b) & Ints{1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
  }
  static REGARD_INLINE std::uint64_t nonzero_bits(Bytes x) {
    std::uint64_t bits = 0;
    REGARD_UNROLL
    for (int i = 0; i < 16; ++i) bits |= std::uint64_t{x[i] != 0} << i;
    return bits;
  }
};

}  // namespace regard
