// Linear, KeyValues and OutputHead are the only types that depend on the precision, and Weights
// makes them. fp32/ implements them with Eigen and int8/ with the kernels.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/tensors/matrix.h"
#include "model/tensors/tensor.h"
#include "model/top_k.h"

namespace regard {

class Linear {
 public:
  virtual ~Linear() = default;
  // x Wᵀ + b: [tokens, inputs] to [tokens, outputs].
  virtual Matrix operator()(const Matrix& x) const = 0;
  // A hint that this many tokens will soon come. Other layers may fetch its weights meanwhile.
  virtual void expect(int /*tokens*/) const {}
};

// One layer's keys and values for one sentence, a row for each token. A token names the rows that
// it sees, so beams share the rows of their common beginning without copying them.
class KeyValues {
 public:
  virtual ~KeyValues() = default;
  // key_value: [2, heads, head size]. Rows are stored in order; storing one again drops later ones.
  virtual void store(int row, const float* key_value) = 0;
  virtual std::vector<float> read(int row) const = 0;
  // A hint that the cache will soon be read.
  virtual void expect() const {}
  // Q Kᵀ for each head: [queries, heads × head size] to [queries × heads, rows]. The rows ascend.
  virtual Matrix dot_keys(MatrixRows<const float> queries, std::span<const int> rows) const = 0;
  // weights V for each head: [queries × heads, rows] to out [queries, heads × head size].
  virtual void sum_values(const Matrix& weights, std::span<const int> rows,
                          MatrixRows<float> out) const = 0;
};

class OutputHead {
 public:
  virtual ~OutputHead() = default;
  // The wanted candidates for each row of hidden states, likeliest first.
  virtual std::vector<std::vector<Candidate>> operator()(const Matrix& hidden,
                                                         std::span<const TopK> wanted) const = 0;
};

struct LinearSpec {
  std::vector<std::string> names;  // several layers with the same input are stacked into one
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

using MakeKeyValues = std::unique_ptr<KeyValues> (*)(CacheLayout layout);

// The layers ask for their parts by name and shape while they are built.
class Weights {
 public:
  virtual ~Weights() = default;
  virtual Tensor full_precision(const TensorSpec& spec) = 0;  // norms and position biases
  virtual Tensor embedding(const TensorSpec& spec) = 0;       // large: may be in half precision
  virtual std::unique_ptr<Linear> linear(const LinearSpec& spec) = 0;
  virtual std::unique_ptr<OutputHead> output_head(const OutputSpec& spec) = 0;
  virtual MakeKeyValues key_values() const = 0;
};

}  // namespace regard
