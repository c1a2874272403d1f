// Finding the few likely tokens among the scores of a whole vocabulary.
#pragma once

#include "kernels/generic/vectors.h"

namespace regard::generic {

template <class Isa>
struct Logits {
  using V = Vectors<Isa>;
  using Floats = typename V::Floats;
  static constexpr int kLanes = V::kLanes;

  static void find_peaks(const float* x, int size, float* peaks) {
    Floats largest[kPeaks / kLanes];
    REGARD_UNROLL
    for (Floats& peak : largest) peak = V::all(kMinusInfinity);
    int at = 0;
    for (; at + kPeaks <= size; at += kPeaks) {
      REGARD_UNROLL
      for (int v = 0; v < kPeaks / kLanes; ++v) {
        largest[v] = V::max(V::load(x + at + v * kLanes), largest[v]);
      }
    }
    REGARD_UNROLL
    for (int v = 0; v < kPeaks / kLanes; ++v) V::store(peaks + v * kLanes, largest[v]);
    for (; at < size; ++at) peaks[at % kPeaks] = std::max(peaks[at % kPeaks], x[at]);
  }

  static int find_at_least(const float* x, int size, float threshold, int* found) {
    int count = 0;
    int at = 0;
    for (; at + 64 <= size; at += 64) {
      std::uint64_t bits = 0;
      REGARD_UNROLL
      for (int i = 0; i < 64; i += kLanes) {
        bits |= V::at_least(V::load(x + at + i), V::all(threshold)) << i;
      }
      for (; bits != 0; bits &= bits - 1) found[count++] = at + __builtin_ctzll(bits);
    }
    for (; at < size; ++at) {
      if (x[at] >= threshold) found[count++] = at;
    }
    return count;
  }

  static float sum_exp(const float* x, int size, float shift) {
    Floats total{};
    for (int i = 0; i < size; i += kLanes) {
      total += V::exp(V::load_row(x, i, size, kMinusInfinity) - shift);
    }
    return V::sum_lanes(total)[0];
  }

  static void dot_half_rows(const float* x, int size, const std::uint16_t* table, const int* rows,
                            int count, float* out) {
    constexpr int kAhead = 3;  // the rows lie far apart, where the hardware cannot foresee them
    for (int j = 0; j < count; ++j) {
      const std::uint16_t* row = table + static_cast<std::size_t>(rows[j]) * size;
      const std::uint16_t* later =
          table + static_cast<std::size_t>(rows[std::min(j + kAhead, count - 1)]) * size;
      Floats sums[2]{};
      int i = 0;
      for (; i + 2 * kLanes <= size; i += 2 * kLanes) {
        __builtin_prefetch(later + i);
        sums[0] = V::fma(V::load(x + i), V::widen(row + i), sums[0]);
        sums[1] = V::fma(V::load(x + i + kLanes), V::widen(row + i + kLanes), sums[1]);
      }
      for (; i < size; i += kLanes) {
        std::uint16_t rest[kLanes]{};
        std::memcpy(rest, row + i, std::min(kLanes, size - i) * sizeof rest[0]);
        sums[0] = V::fma(V::load_row(x, i, size, 0), V::widen(rest), sums[0]);
      }
      out[j] = V::sum_lanes(sums[0] + sums[1])[0];
    }
  }
};

}  // namespace regard::generic
