#include "model/attention.h"

#include <algorithm>
#include <limits>

#include "model/positions.h"
#include "model/witness.h"

namespace regard {
namespace {

// Attention(q, K, V) = softmax(q Kᵀ / √d_k) V
//
// For one token, in all heads at once. q and out: [heads, head size].
void attend(const float* q, const Query& query, const AttentionRules& rules, Witness witness,
            float* out) {
  // How well does the query match each key?
  Matrix scores = query.memory->dot_keys(q, query.rows);  // [heads, keys]
  witness.show(AttentionStage::dot_products, scores);

  // Dot products grow with d_k, and would push the softmax to where it no longer learns.
  scores *= rules.scale;
  if (rules.bias) rules.bias->add(query.position, scores);
  witness.show(AttentionStage::scaled, scores);

  // The future gets -inf, which the softmax turns into a weight of exactly 0.
  if (rules.causal) {
    for (int head = 0; head < scores.rows(); ++head) {
      std::fill(scores[head] + query.position + 1, scores[head] + scores.columns(),
                -std::numeric_limits<float>::infinity());
    }
  }
  witness.show(AttentionStage::masked, scores);

  // Scores become weights that are positive and sum to 1.
  const Matrix weights = softmax(std::move(scores));
  witness.show(AttentionStage::weights, weights);

  // The answer is the mean of the values, by those weights.
  query.memory->sum_values(weights, query.rows, out);
  witness.show_heads(out);
}

}  // namespace

MultiHeadAttention::MultiHeadAttention(Weights& weights, const Config& config,
                                       const std::string& prefix, const AttentionNames& names,
                                       const AttentionRules& rules)
    : rules_(rules), heads_{config.heads, config.head_size} {
  const int inner = config.heads * config.head_size;
  to_query_ = weights.linear({{prefix + names.query}, config.width, inner, config.biases});
  to_key_value_ = weights.linear(
      {{prefix + names.key, prefix + names.value}, config.width, inner, config.biases});
  to_output_ = weights.linear({{prefix + names.output}, inner, config.width, config.biases});
}

void MultiHeadAttention::remember(const Matrix& x, std::span<const Query> queries) const {
  const Matrix keys_values = (*to_key_value_)(x);
  for (int i = 0; i < x.rows(); ++i) queries[i].memory->store(queries[i].row, keys_values[i]);
}

Matrix MultiHeadAttention::operator()(const Matrix& x, std::span<const Query> queries) const {
  const Matrix q = (*to_query_)(x);
  const auto witness = [&](std::size_t i) { return Witness(q[i], queries[i], rules_, heads_); };

  Matrix heads(q.rows(), q.columns());  // side by side, so already concatenated
  for_each_query(queries,
                 [&](std::size_t i) { attend(q[i], queries[i], rules_, witness(i), heads[i]); });

  Matrix out = (*to_output_)(heads);
  for (int i = 0; i < out.rows(); ++i) witness(i).show_projected(out[i], out.columns());
  return out;
}

}  // namespace regard
