// The dense product of bytes. Its sums are integers, and so exact in any order.
#pragma once

#include "kernels/generic/vectors.h"

namespace regard::generic {

template <class Isa>
struct Dense {
  using V = Vectors<Isa>;
  using Floats = typename V::Floats;
  using Ints = typename V::Ints;

  static constexpr int kStrip = V::kTileVectors * V::kLanes;

  // From the integer sums of the outputs at `column` to their values.
  static REGARD_INLINE Floats dequantise(Ints sums, const QuantisedRow& x, const QuantisedMatrix& w,
                                         int column) {
    const Floats offset = V::load(w.sums + column) * x.minimum;
    return V::fma(V::fma(V::to_floats(sums), V::all(x.step), offset), V::load(w.scales + column),
                  V::load(w.biases + column));
  }

  // Fetches from memory while the weights are being multiplied: `step` bytes for every four inputs.
  struct Prefetch {
    std::uintptr_t address;
    int step;
  };

  // As much of it as one tile can fetch, which is a cache line for every four inputs.
  static REGARD_INLINE Prefetch take_from(ReadAhead& later, int inputs, const void* nearby) {
    if (later.next == later.end) return {reinterpret_cast<std::uintptr_t>(nearby), 0};
    ReadAhead::Run& run = *later.next;
    const int turns = inputs / 4;
    const int size = static_cast<int>(std::min<std::ptrdiff_t>(run.end - run.begin, 64 * turns));
    const Prefetch taken{reinterpret_cast<std::uintptr_t>(run.begin), (size + turns - 1) / turns};
    if ((run.begin += size) == run.end) ++later.next;
    return taken;
  }

  template <int Rows, int Count>
  static void tile(const QuantisedRow* x, int rows, const QuantisedMatrix& matrix, int column,
                   float* out, std::size_t stride, Prefetch& prefetch, Prefetch later) {
    if constexpr (Rows > 1) {
      if (rows < Rows)
        return tile<Rows - 1, Count>(x, rows, matrix, column, out, stride, prefetch, later);
    }
    const QuantisedMatrix w = matrix;  // copies, which the stores below cannot alias
    Prefetch ahead = prefetch;
    QuantisedRow inputs[Rows];
    REGARD_UNROLL
    for (int r = 0; r < Rows; ++r) inputs[r] = x[r];
    const std::int8_t* weights = w.values +
                                 static_cast<std::size_t>(column / kStrip * kStrip) * w.inputs +
                                 column % kStrip * 4;

    Ints sums[Rows][Count];
    REGARD_UNROLL
    for (int r = 0; r < Rows; ++r) {
      REGARD_UNROLL
      for (int v = 0; v < Count; ++v) sums[r][v] = Ints{};
    }
    for (std::ptrdiff_t i = 0; i < w.inputs; i += 4, weights += 4 * kStrip) {
      Ints four_weights[Count];
      REGARD_UNROLL
      for (int v = 0; v < Count; ++v) {
        four_weights[v] = V::template load<Ints>(weights + 4 * v * V::kLanes);
      }
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the matrix
      V::prefetch(reinterpret_cast<const void*>(ahead.address += ahead.step));
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      V::prefetch(reinterpret_cast<const void*>(later.address));
      later.address += later.step;
      REGARD_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const Ints four_inputs = Ints{} + V::template load<int>(inputs[r].values + i);
        REGARD_UNROLL
        for (int v = 0; v < Count; ++v) {
          sums[r][v] = V::dot(sums[r][v], four_inputs, four_weights[v]);
        }
      }
    }
    prefetch = ahead;

    REGARD_UNROLL
    for (int v = 0; v < Count; ++v) {
      const int at = column + v * V::kLanes;
      Floats results[Rows];
      REGARD_UNROLL
      for (int r = 0; r < Rows; ++r) {
        results[r] = dequantise(sums[r][v], inputs[r], w, at);
      }
      REGARD_UNROLL
      for (int r = 0; r < Rows; ++r) V::store(out + r * stride + at, results[r]);
    }
  }

  // A strip of weights stays in the first-level cache while all the rows pass over it.
  template <int Count = V::kTileVectors>
  static void multiply(const QuantisedRow* x, int rows, const QuantisedMatrix& w, int first,
                       int last, float* out, std::size_t stride, ReadAhead& later) {
    constexpr int kWidth = Count * V::kLanes;
    const int tiles = (rows + V::kTileRows - 1) / V::kTileRows;
    const int step = std::min(64, (4 * kWidth + tiles - 1) / std::max(1, tiles));
    for (; first + kWidth <= last; first += kWidth) {
      const std::size_t next_strip = static_cast<std::size_t>(first + kWidth) * w.inputs;
      Prefetch prefetch{reinterpret_cast<std::uintptr_t>(w.values) + next_strip, step};
      for (int r = 0; r < rows; r += V::kTileRows) {
        tile<V::kTileRows, Count>(x + r, rows - r, w, first, out + r * stride, stride, prefetch,
                                  take_from(later, w.inputs, x));
      }
    }
    if constexpr (kWidth > kPanel)
      multiply<kPanel / V::kLanes>(x, rows, w, first, last, out, stride, later);
  }
};

}  // namespace regard::generic
