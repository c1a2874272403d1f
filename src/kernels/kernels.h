// The inner loops, compiled once for each instruction set and chosen at run time.
//
// Every row is summed in an order that depends only on its own length, so no result depends on
// the batch. A kernel may read, but ignores, the numbers after a float row's end, up to the next
// multiple of kPanel; where it writes a whole row, it may overwrite them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace regard {

inline constexpr int kPanel = 16;  // rows of floats are padded to this
inline constexpr int kBlock = 64;  // quantised matrices are padded to this; the rotation's width

constexpr int round_up(int value, int unit) { return (value + unit - 1) / unit * unit; }

enum class Activation { relu, swish, gelu, gelu_tanh };

// One row of inputs as bytes: x[i] ≈ minimum + step * values[i].
struct QuantisedRow {
  std::uint8_t* values;  // [inputs]
  float minimum;
  float step;
};

// W[o][i] ≈ scales[o] * value(o, i). Both sizes are multiples of kBlock.
struct QuantisedMatrix {
  int inputs;
  int outputs;
  const float* scales;  // [outputs]
  const float* sums;    // [outputs], of each output's values
  const float* biases;  // [outputs]
  // For multiply: [outputs / strip][inputs / 4][strip][4], with the set's own strip. For
  // multiply_sparse: [inputs][outputs].
  const std::int8_t* values;
};

// The key-value cache is a list of blocks, each with slots for kPanel tokens. A block holds each
// head's keys, then each head's values, in the orders that the dot product of four bytes takes:
//   keys    [head size / 4][kPanel][4], then [kPanel] scales and [kPanel] sums of a key's bytes
//   values  [kPanel / 4][head size][4], then [kPanel] scales
struct CacheLayout {
  int heads;
  int head_size;

  constexpr int padded_size() const { return round_up(head_size, kPanel); }
  // Within a block.
  constexpr int keys_at(int head) const { return head * kPanel * (padded_size() + 8); }
  constexpr int values_at(int head) const {
    return keys_at(heads) + head * kPanel * (padded_size() + 4);
  }
  constexpr int block_bytes() const { return values_at(heads); }
  // Within one head's keys or values.
  constexpr unsigned key_byte(unsigned slot, unsigned i) const {
    return i / 4 * 4 * kPanel + slot * 4 + i % 4;
  }
  constexpr unsigned value_byte(unsigned slot, unsigned i) const {
    return slot / 4 * 4 * padded_size() + i * 4 + slot % 4;
  }
  constexpr int scale_byte(int slot) const { return kPanel * padded_size() + 4 * slot; }
};

// The first `tokens` of a cache.
struct CacheView {
  CacheLayout layout;
  const std::int8_t* const* blocks;
  int tokens;

  // How many floats of scratch space the products need for each query.
  constexpr int scratch_size() const {
    return layout.heads * (1 + (layout.padded_size() + round_up(tokens, kPanel)) / 2);
  }
};

// Memory that a later kernel will need. The dense product has arithmetic to do while memory is on
// its way, and the others have not, so it fetches for them, and moves these on as it goes.
struct ReadAhead {
  struct Run {
    const std::int8_t* begin;
    const std::int8_t* end;
  };
  Run* next = nullptr;
  Run* end = nullptr;
};

struct KernelSet {
  const char* name;
  int strip;  // how many outputs multiply() works on at once

  // The orthonormal Hadamard transform of each kBlock numbers, in place.
  void (*rotate)(float* x, int size);
  // Quantises (x - centre) ⊙ gain, rotated if asked, into `row`, padded to a multiple of kBlock.
  // The gains, the centres that follow them, and `scratch` each have the padded size.
  void (*quantise)(const float* x, int size, const float* gains_and_centres, bool rotated,
                   float* scratch, QuantisedRow& row);
  // out[r][o] = W[o]·x[r] + bias[o], for o in [first, last): multiples of kBlock and of kPanel.
  void (*multiply)(const QuantisedRow* x, int rows, const QuantisedMatrix& w, int first, int last,
                   float* out, std::size_t stride, ReadAhead& later);
  // The same for o in [0, last), reading only the weights of the inputs that are not zero.
  void (*multiply_sparse)(const QuantisedRow* x, int rows, const QuantisedMatrix& w, int last,
                          float* out, std::size_t stride);

  // key_value: [2][heads][head size]. It may clear the values of later slots.
  void (*store_key_value)(const float* key_value, CacheLayout layout, std::int8_t* block, int slot);
  // scores[q][head][j] = queries[q][head]·key[j][head], for `count` queries.
  void (*dot_keys)(const float* queries, std::size_t query_stride, int count, const CacheView& view,
                   float* scores, std::size_t stride, float* scratch);
  // out[q][head] = Σ_j weights[q][head][j] * value[j][head]. No weight is negative.
  void (*sum_values)(const float* weights, std::size_t stride, int count, const CacheView& view,
                     float* out, std::size_t out_stride, float* scratch);

  void (*softmax)(float* x, int rows, int size, std::size_t stride);
  // Layer norm; with no bias, RMS norm, which also does not centre.
  void (*normalise)(const float* x, int size, const float* gain, const float* bias, float epsilon,
                    float* out);
  void (*activate)(float* x, int size, Activation activation);
  void (*add)(float* x, const float* y, int size);

  // Lists the indices of the `count` largest numbers and of some runners-up, and returns how many.
  // `found` has room for size + kPanel.
  int (*find_largest)(const float* x, int size, int count, int* found);
  // Σ exp(x[i] - shift).
  float (*sum_exp)(const float* x, int size, float shift);
  // out[j] = x·table[rows[j]], for a table of half-precision rows of `size` numbers.
  void (*dot_half_rows)(const float* x, int size, const std::uint16_t* table, const int* rows,
                        int count, float* out);
};

// The sets that this processor can run, fastest first.
std::vector<const KernelSet*> supported_kernels();

// The fastest set, or the one that REGARD_ISA names.
const KernelSet& kernels();

}  // namespace regard
