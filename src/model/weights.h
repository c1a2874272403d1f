// The three types that hide the precision, and the source of their numbers. fp32/ implements them
// on Eigen and int8/ on the kernels; nothing above them knows which it has.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/matrix.h"
#include "model/tensor.h"

namespace regard {

class Linear {
 public:
  virtual ~Linear() = default;
  // x Wᵀ + b: [tokens, inputs] to [tokens, outputs].
  virtual Matrix operator()(const Matrix& x) const = 0;
};

// One layer's keys and values for one sentence, a row for each token. Queries name the rows that
// they see, so beams share the rows of their common beginning without copying them.
class KeyValues {
 public:
  virtual ~KeyValues() = default;
  // key_value: [2, heads, head size].
  virtual void store(int row, const float* key_value) = 0;
  virtual std::vector<float> read(int row) const = 0;
  // q·Kᵀ for each head: query [heads, head size] to [heads, rows].
  virtual Matrix dot_keys(const float* query, std::span<const int> rows) const = 0;
  // weights·V for each head: [heads, rows] to out [heads, head size].
  virtual void sum_values(const Matrix& weights, std::span<const int> rows, float* out) const = 0;
};

struct Candidate {
  int token;
  float log_probability;
};

// What the search wants to know of the next token.
struct Ask {
  int count = 1;               // this many of the likeliest,
  std::optional<int> token{};  // or just this one
};

class OutputHead {
 public:
  virtual ~OutputHead() = default;
  // For each row of hidden states its candidates, likeliest first.
  virtual std::vector<std::vector<Candidate>> operator()(const Matrix& hidden,
                                                         std::span<const Ask> asks) const = 0;
};

struct LinearSpec {
  std::vector<std::string> names;  // several are stacked, one's outputs after another's
  int inputs;
  int outputs;  // of each
  bool bias;
  bool after_relu = false;  // most inputs may be zero
};

struct TensorSpec {
  std::vector<std::string> names;  // the first that exists
  std::vector<std::int64_t> shape;
};

struct OutputSpec {
  TensorSpec table;  // [vocabulary, width]
  std::string bias;  // [1, vocabulary]; empty: none
  std::vector<int> banned_tokens;
};

using MakeKeyValues = std::unique_ptr<KeyValues> (*)(CacheLayout layout, int expected_rows);

// The layers ask for their parts by name and shape while they are built.
class Weights {
 public:
  virtual ~Weights() = default;
  virtual Tensor exact(const TensorSpec& spec) = 0;      // small: norms, position biases
  virtual Tensor embedding(const TensorSpec& spec) = 0;  // large: may be in half precision
  virtual std::unique_ptr<Linear> linear(const LinearSpec& spec) = 0;
  virtual std::unique_ptr<OutputHead> output_head(const OutputSpec& spec) = 0;
  virtual MakeKeyValues key_values() const = 0;
};

}  // namespace regard
