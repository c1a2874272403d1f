// Attention's two products, on bytes. Keys and values have a scale for each head of each token.
// A query and a row of weights are rounded to 14 bits, as two digits that every dot() can take, and
// the sums are integers, and so exact in any order.
#pragma once

#include "kernels/generic/vectors.h"

namespace regard::generic {

template <class Isa>
struct Cache {
  using V = Vectors<Isa>;
  using Floats = typename V::Floats;
  using Ints = typename V::Ints;
  static constexpr int kLanes = V::kLanes;
  static constexpr int kBase = 128;                  // of the digits
  static constexpr int kMiddle = kBase * kBase / 2;  // stands for a query's 0

  static REGARD_INLINE float largest_size(const float* x, int size) {
    Floats largest = V::all(1e-30F);
    for (int i = 0; i < size; i += kLanes) {
      const Floats part = V::load_row(x, i, size, 0);
      largest = V::max(largest, V::max(part, -part));
    }
    return V::max_lanes(largest)[0];
  }

  static REGARD_INLINE Floats rounded(Floats x) { return x + V::kRounder - V::kRounder; }

  // HeadSize is the layout's when that is the usual 64, so that the loops unroll; else 0.
  template <int HeadSize = 64>
  static void store_key_value(const float* x, CacheLayout shape, std::int8_t* block, int slot) {
    if constexpr (HeadSize != 0) {
      if (shape.head_size != HeadSize) return store_key_value<0>(x, shape, block, slot);
    }
    const CacheLayout layout{shape.heads, HeadSize != 0 ? HeadSize : shape.head_size};
    const int size = layout.head_size;
    for (int head = 0; head < layout.heads; ++head, x += size) {
      std::int8_t* const keys = block + layout.keys_at(head);
      const float scale = largest_size(x, size) * (1.0F / 127), inverse = 1 / scale;
      Floats total{};
      for (int i = 0; i < size; i += kLanes) {
        const Floats part = V::load_row(x, i, size, 0) * inverse;
        total += rounded(part);
        std::int8_t bytes[kLanes];
        V::narrow(V::round_to_low_bits(part), bytes);
        REGARD_UNROLL
        for (int j = 0; j < kLanes; j += 4)
          std::memcpy(keys + layout.key_byte(slot, i + j), bytes + j, 4);
      }
      V::store(keys + layout.scale_byte(slot), scale);
      V::store(keys + layout.scale_byte(kPanel + slot), V::sum_lanes(total)[0]);
    }
    for (int head = 0; head < layout.heads; ++head, x += size) {
      std::int8_t* const values = block + layout.values_at(head);
      const float scale = largest_size(x, size) * (1.0F / 127), inverse = 1 / scale;
      // Each lane holds one number of four tokens. The first of them clears the other three.
      const int shift = slot % 4 * 8;
      const int earlier = (1 << shift) - 1;
      for (int i = 0; i < size; i += kLanes) {
        std::int8_t* const place = values + layout.value_byte(slot / 4 * 4, i);
        const Ints bytes = V::round_to_low_bits(V::load_row(x, i, size, 0) * inverse) & 0xFF;
        V::store(place, (V::template load<Ints>(place) & earlier) | bytes << shift);
      }
      V::store(values + layout.scale_byte(slot), scale);
    }
  }

  // Numbers from 0 to kBase² - 1. The high digits of kPanel numbers come first, then their low
  // ones.
  static REGARD_INLINE void store_digits(Floats x, std::uint8_t* digits, int at) {
    const Ints number = V::round_to_low_bits(x);
    V::narrow(number >> 7 & (kBase - 1), digits + digit_byte(at));
    V::narrow(number & (kBase - 1), digits + digit_byte(at) + kPanel);
  }
  static constexpr unsigned digit_byte(unsigned at) { return at + at / kPanel * kPanel; }

  // Adds four products to each lane of both digits' sums.
  static REGARD_INLINE void add_products(Ints (&sums)[2], const std::uint8_t* digits, Ints bytes) {
    sums[0] = V::dot(sums[0], Ints{} + V::template load<int>(digits), bytes);
    sums[1] = V::dot(sums[1], Ints{} + V::template load<int>(digits + kPanel), bytes);
  }

  static REGARD_INLINE void prefetch(const std::int8_t* bytes, int size) {
    for (int at = 0; at < size; at += 64) V::prefetch(bytes + at);
  }

  template <int HeadSize = 64>
  static void dot_keys(const float* queries, std::size_t query_stride, int count,
                       const CacheView& view, float* scores, std::size_t stride, float* scratch) {
    if constexpr (HeadSize != 0) {
      if (view.layout.head_size != HeadSize)
        return dot_keys<0>(queries, query_stride, count, view, scores, stride, scratch);
    }
    const CacheLayout layout{view.layout.heads, HeadSize != 0 ? HeadSize : view.layout.head_size};
    const int size = layout.head_size, heads = layout.heads, padded = layout.padded_size();
    float* const steps = scratch;
    auto* const all_digits = reinterpret_cast<std::uint8_t*>(scratch + count * heads);
    for (int q = 0, row = 0; q < count; ++q) {
      for (int head = 0; head < heads; ++head, ++row) {
        const float* query = queries + q * query_stride + head * size;
        steps[row] = largest_size(query, size) * (1.0F / (kMiddle - 1));
        const Floats inverse = V::all(1 / steps[row]);
        for (int i = 0; i < size; i += kLanes) {
          store_digits(V::fma(V::load_row(query, i, size, 0), inverse, V::all(kMiddle)),
                       all_digits + 2 * row * padded, i);
        }
      }
    }
    for (int first = 0; first < view.tokens; first += kPanel) {
      const std::int8_t* const block = view.blocks[first / kPanel];
      const int filled = std::min(kPanel, view.tokens - first);
      for (int head = 0; head < heads; ++head) {
        // A batch's keys and values do not fit the CPU's cache, so fetch those needed next.
        prefetch(block + layout.values_at(head), round_up(filled, 4) * padded);
        V::prefetch(block + layout.values_at(head) + layout.scale_byte(0));
        const std::int8_t* const keys = block + layout.keys_at(head);
        for (int row = head; row < count * heads; row += heads) {
          const std::uint8_t* digits = all_digits + 2 * row * padded;
          for (int slot = 0; slot < filled; slot += kLanes) {
            Ints sums[2][2]{};  // two pairs, so that no product waits for the one before it
            REGARD_UNROLL
            for (int i = 0; i < size; i += 4) {
              add_products(sums[i / 4 % 2], digits + digit_byte(i),
                           V::template load<Ints>(keys + layout.key_byte(slot, i)));
            }
            // With each number of the query as kBase · high + low - kMiddle:
            //   q·k = step · scale · (kBase · (high·k - kMiddle / kBase · Σk) + low·k)
            const Floats high =
                V::fma(V::load(keys + layout.scale_byte(kPanel + slot)),
                       V::all(-1.0F * kMiddle / kBase), V::to_floats(sums[0][0] + sums[1][0]));
            const Floats total = V::fma(high, V::all(kBase), V::to_floats(sums[0][1] + sums[1][1]));
            V::store(scores + row * stride + first + slot,
                     total * V::load(keys + layout.scale_byte(slot)) * steps[row]);
          }
        }
      }
    }
  }

  // The next Count registers of one head's output.
  template <int Count>
  static REGARD_INLINE void sum_part(const std::uint8_t* digits, float step, const CacheView& view,
                                     CacheLayout layout, int head, int at, float* out) {
    Ints sums[Count][2]{};
    for (unsigned token = 0; token < static_cast<unsigned>(view.tokens); token += 4) {
      const std::int8_t* values = view.blocks[token / kPanel] + layout.values_at(head) +
                                  layout.value_byte(token % kPanel, at);
      REGARD_UNROLL
      for (int v = 0; v < Count; ++v) {
        add_products(sums[v], digits + digit_byte(token),
                     V::template load<Ints>(values + 4 * v * kLanes));
      }
    }
    REGARD_UNROLL
    for (int v = 0; v < Count; ++v) {
      V::store(out + v * kLanes,
               V::fma(V::to_floats(sums[v][0]), V::all(kBase), V::to_floats(sums[v][1])) * step);
    }
  }

  // Each token's weight, times the scale of its value. An unused slot's scale may be anything.
  static REGARD_INLINE Floats scaled_weights(const float* weights, const CacheView& view,
                                             int scales_at, unsigned at) {
    const Floats weight = V::load_row(weights, at, view.tokens, 0);
    const Floats scale = V::load(view.blocks[at / kPanel] + scales_at + 4 * (at % kPanel));
    return weight == 0 ? Floats{} : weight * scale;
  }

  // Rounds a row of those into digits, and returns the step between two numbers.
  static REGARD_INLINE float round_weights(const float* weights, const CacheView& view,
                                           int scales_at, std::uint8_t* digits) {
    Floats largest = V::all(1e-30F), faults{};
    for (int at = 0; at < view.tokens; at += kLanes) {
      const Floats scaled = scaled_weights(weights, view, scales_at, at);
      largest = V::max(largest, scaled);
      faults += scaled * 0;  // max() may drop a NaN, which must reach the output
    }
    const float step = V::max_lanes(largest)[0] * (1.0F / (kBase * kBase - 1));
    const float inverse = 1 / step;
    for (int at = 0; at < view.tokens; at += kLanes)
      store_digits(scaled_weights(weights, view, scales_at, at) * inverse, digits, at);
    const bool has_nan = __builtin_popcountll(V::at_least(faults, Floats{})) < kLanes;
    return has_nan ? std::numeric_limits<float>::quiet_NaN() : step;
  }

  template <int HeadSize = 64>
  static void sum_values(const float* weights, std::size_t stride, int count, const CacheView& view,
                         float* out, std::size_t out_stride, float* scratch) {
    if constexpr (HeadSize != 0) {
      if (view.layout.head_size != HeadSize)
        return sum_values<0>(weights, stride, count, view, out, out_stride, scratch);
    }
    constexpr int kWide = 4;
    const CacheLayout layout{view.layout.heads, HeadSize != 0 ? HeadSize : view.layout.head_size};
    const int size = layout.head_size, heads = layout.heads;
    const int row_bytes = 2 * round_up(view.tokens, kPanel);
    float* const steps = scratch;
    auto* const all_digits = reinterpret_cast<std::uint8_t*>(scratch + count * heads);
    for (int q = 0, row = 0; q < count; ++q) {
      for (int head = 0; head < heads; ++head, ++row) {
        steps[row] = round_weights(weights + row * stride, view,
                                   layout.values_at(head) + layout.scale_byte(0),
                                   all_digits + row * row_bytes);
      }
    }
    for (int head = 0; head < heads; ++head) {
      for (int q = 0, row = head; q < count; ++q, row += heads) {
        const std::uint8_t* digits = all_digits + row * row_bytes;
        float* const sums = out + q * out_stride + head * size;
        int at = 0;
        for (; at + kWide * kLanes <= size; at += kWide * kLanes)
          sum_part<kWide>(digits, steps[row], view, layout, head, at, sums + at);
        for (; at < size; at += kLanes) {
          float part[kLanes];
          sum_part<1>(digits, steps[row], view, layout, head, at, part);
          std::memcpy(sums + at, part, std::min(kLanes, size - at) * sizeof(float));
        }
      }
    }
  }
};

}  // namespace regard::generic
