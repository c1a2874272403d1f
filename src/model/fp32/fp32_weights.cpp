#include "model/fp32/fp32_weights.h"

#include <numeric>

#include "base/threads.h"
#include "model/tensors/eigen.h"
#include "model/tensors/lookup.h"
#include "model/top_k.h"

namespace regard {
namespace {

class Fp32Linear : public Linear {
 public:
  explicit Fp32Linear(LinearWeights layer) : layer_(std::move(layer)) {}

  Matrix operator()(const Matrix& x) const override {
    Matrix y(x.rows(), layer_.outputs);
    const int pieces = parallel_width();
    parallel_for(pieces, [&](int piece) {
      const int first = piece * layer_.outputs / pieces;
      const int count = (piece + 1) * layer_.outputs / pieces - first;
      auto part = as_eigen(y).middleCols(first, count);
      part.noalias() = as_eigen(x) * weights_of(layer_).middleRows(first, count).transpose();
      part.rowwise() += as_eigen(layer_.bias).segment(first, count);
    });
    return y;
  }

 private:
  LinearWeights layer_;
};

class Fp32KeyValues : public KeyValues {
 public:
  explicit Fp32KeyValues(CacheLayout layout) : heads_(layout.heads), head_size_(layout.head_size) {}

  void store(int row, const float* key_value) override {
    if (row >= std::ssize(rows_)) rows_.resize(row + 1);
    rows_[row].assign(key_value, key_value + 2 * heads_ * head_size_);
  }

  std::vector<float> read(int row) const override { return rows_[row]; }

  Matrix dot_keys(MatrixRows<const float> queries, std::span<const int> rows) const override {
    Matrix scores(queries.count * heads_, static_cast<int>(rows.size()));
    for (int r = 0; r < scores.rows(); ++r) {
      const int head = r % heads_;
      for (std::size_t j = 0; j < rows.size(); ++j)
        scores[r][j] =
            one_head(queries[r / heads_], head).dot(one_head(rows_[rows[j]].data(), head));
    }
    return scores;
  }

  void sum_values(const Matrix& weights, std::span<const int> rows,
                  MatrixRows<float> out) const override {
    for (int r = 0; r < weights.rows(); ++r) {
      const int head = r % heads_;
      Eigen::Map<Eigen::RowVectorXf> sum(out[r / heads_] + head * head_size_, head_size_);
      sum.setZero();
      for (std::size_t j = 0; j < rows.size(); ++j)
        sum += weights[r][j] * one_head(rows_[rows[j]].data(), heads_ + head);
    }
  }

 private:
  Eigen::Map<const Eigen::RowVectorXf> one_head(const float* all, int head) const {
    return {all + head * head_size_, head_size_};
  }

  int heads_;
  int head_size_;
  std::vector<std::vector<float>> rows_;
};

class Fp32OutputHead : public OutputHead {
 public:
  explicit Fp32OutputHead(LinearWeights layer)
      : tokens_(layer.outputs), to_logits_(std::move(layer)) {
    std::iota(tokens_.begin(), tokens_.end(), 0);
  }

  std::vector<std::vector<Candidate>> operator()(const Matrix& hidden,
                                                 std::span<const TopK> wanted) const override {
    const Matrix logits = to_logits_(hidden);
    std::vector<std::vector<Candidate>> candidates;
    candidates.reserve(wanted.size());
    for (int r = 0; r < logits.rows(); ++r) {
      candidates.push_back(choose_candidates(tokens_, {logits[r], tokens_.size()},
                                             as_eigen(logits).row(r).maxCoeff(), 0, wanted[r]));
    }
    return candidates;
  }

 private:
  std::vector<int> tokens_;
  Fp32Linear to_logits_;
};

}  // namespace

Tensor Fp32Weights::full_precision(const TensorSpec& spec) {
  return find_tensor(tensors_, spec).second;
}

std::unique_ptr<Linear> Fp32Weights::linear(const LinearSpec& spec) {
  return std::make_unique<Fp32Linear>(read_linear(tensors_, spec));
}

std::unique_ptr<OutputHead> Fp32Weights::output_head(const OutputSpec& spec) {
  return std::make_unique<Fp32OutputHead>(read_output(tensors_, spec));
}

MakeKeyValues Fp32Weights::key_values() const {
  return [](CacheLayout layout) -> std::unique_ptr<KeyValues> {
    return std::make_unique<Fp32KeyValues>(layout);
  };
}

}  // namespace regard
