// Vector helpers over an instruction set `Isa`, which provides:
//
//   Floats, Ints, Shorts, Bytes   one register, seen four ways
//   kLanes                        floats in a register
//   kTileRows, kTileVectors       the block of a product that fits in the registers
//   kLevels                       the largest input byte that dot() can take
//   dot(sums, inputs, weights)    adds four products of bytes to each 32-bit sum
//   fma(a, b, c), max(a, b), min(a, b)
//   widen(halves)                 kLanes fp16 numbers, as floats
//   narrow(ints, bytes)           stores each lane's low byte
//   at_least(a, b)                a >= b, one bit for each lane
//   nonzero_bits(bytes)           one bit for each byte of a register
#pragma once

#include "kernels/sets/target.h"

namespace regard::generic {

inline constexpr float kMinusInfinity = -std::numeric_limits<float>::infinity();

template <class Isa>
struct Vectors : Isa {
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;
  using Isa::fma, Isa::kLanes, Isa::max, Isa::min;

  template <class Vector = Floats>
  static REGARD_INLINE Vector load(const void* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
  }

  template <class Vector>
  static REGARD_INLINE void store(void* to, Vector vector) {
    std::memcpy(to, &vector, sizeof vector);
  }

  // Into the second-level cache, which can have more fetches under way than the first.
  static REGARD_INLINE void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

  static REGARD_INLINE Floats all(float value) { return value - Floats{}; }
  static REGARD_INLINE Floats to_floats(Ints x) { return __builtin_convertvector(x, Floats); }

  static REGARD_INLINE Ints lane_numbers() {
    static constexpr int kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load<Ints>(kNumbers);
  }

  // x[at ...], with `filler` in the lanes past `size`.
  static REGARD_INLINE Floats load_row(const float* x, int at, int size, float filler) {
    if (at + kLanes <= size) return load(x + at);
    return lane_numbers() < size - at ? load(x + at) : all(filler);
  }

  // The nearest integer, as a float whose low bits are that integer; for |x| < 2^22.
  static constexpr float kRounder = 12582912.0F;
  static REGARD_INLINE Ints round_to_low_bits(Floats x) { return Ints(x + kRounder); }

  // Lane i of the result is lane Pick(i) of a and b, laid end to end.
  template <int (*Pick)(int), class Vector>
  static REGARD_INLINE Vector shuffle(Vector a, Vector b) {
    return shuffle<Pick>(a, b, std::make_integer_sequence<int, sizeof a / sizeof a[0]>());
  }

  template <int (*Pick)(int), class Vector, int... Lane>
  static REGARD_INLINE Vector shuffle(Vector a, Vector b, std::integer_sequence<int, Lane...>) {
#if defined(__clang__)
    return __builtin_shufflevector(a, b, Pick(Lane)...);
#else
    return __builtin_shuffle(a, b, decltype(a == b){std::integral_constant<int, Pick(Lane)>()...});
#endif
  }

  template <int Distance>
  static constexpr int partner(int lane) {
    return lane ^ Distance;
  }

  template <int Distance>
  static REGARD_INLINE Floats swap(Floats x) {
    return shuffle<partner<Distance>>(x, x);
  }

  // Adds up the lanes that lie multiples of Distance apart; every lane receives its total.
  template <int Distance = 1>
  static REGARD_INLINE Floats sum_lanes(Floats x) {
    if constexpr (Distance < kLanes) return sum_lanes<2 * Distance>(x + swap<Distance>(x));
    return x;
  }

  template <int Distance = 1>
  static REGARD_INLINE Floats max_lanes(Floats x) {
    if constexpr (Distance < kLanes) return max_lanes<2 * Distance>(max(x, swap<Distance>(x)));
    return x;
  }

  // Appends `base` + the position of each set bit, and returns the new end. It writes Usual
  // entries at a time, even if fewer bits are set: a branch for each bit would be mispredicted.
  template <int Usual>
  static REGARD_INLINE int* list_bits(std::uint64_t bits, int base, int* out) {
    int* const end = out + __builtin_popcountll(bits);
    do {
      REGARD_UNROLL
      for (int i = 0; i < Usual; ++i, bits &= bits - 1) {
        *out++ = base + __builtin_ctzll(bits | std::uint64_t{1} << 63);
      }
    } while (out < end);
    return end;
  }

  // Exactly 0 below -87, and so for -inf.
  static REGARD_INLINE Floats exp(Floats x) {
    const Floats clamped = min(max(x, all(-88)), all(88));
    // e^x = 2^n e^r, with |r| <= ln(2) / 2; ln(2) is split in two for precision.
    const Floats rounded = fma(clamped, all(1.44269504F), all(kRounder));
    const Floats n = rounded - kRounder;
    const Floats r = fma(n, all(2.12194440e-4F), fma(n, all(-0.693359375F), clamped));
    Floats series = fma(r, all(1.0F / 720), all(1.0F / 120));
    series = fma(r, fma(r, fma(r, series, all(1.0F / 24)), all(1.0F / 6)), all(0.5F));
    series = fma(r, fma(r, series, all(1)), all(1));
    const auto power = Floats(((Ints(rounded) + 127) & 0xFF) << 23);
    return x < -87.0F ? Floats{} : series * power;
  }
};

}  // namespace regard::generic
