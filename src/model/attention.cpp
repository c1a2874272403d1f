#include "model/attention.h"

#include <algorithm>
#include <limits>

#include "base/threads.h"
#include "model/attention_tap.h"

namespace regard {
namespace {

// Neighbouring tokens that see the same keys, such as a sentence's in the encoder.
using Tokens = std::span<const TokenContext>;
using Queries = MatrixRows<const float>;

// K and V, [keys, heads, d_k], stay in the cache, which multiplies by them in its own precision.
struct Keys {
  const KeyValues& cache;
  std::span<const int> rows;
};
struct Values {
  const KeyValues& cache;
  std::span<const int> rows;
};

// How well each query matches each key.
Matrix dot(Queries Q, Keys K) { return K.cache.dot_keys(Q, K.rows); }

// Dot products grow with d_k, and would push the softmax to where it no longer learns.
Matrix scale_and_bias(Matrix scores, Tokens tokens, const AttentionSettings& settings) {
  scores *= settings.scale;
  if (!settings.bias) return scores;
  int row = 0;
  for (const TokenContext& token : tokens) {
    for (int head = 0; head < settings.shape.heads; ++head)
      kernels().add(scores[row++], settings.bias->seen_from(token.position, head),
                    scores.columns());
  }
  return scores;
}

// Later tokens get -∞, which the softmax turns into a weight of exactly 0.
Matrix mask(Matrix scores, Tokens tokens, const AttentionSettings& settings) {
  for (int row = 0; settings.causal && row < scores.rows(); ++row) {
    const int position = tokens[row / settings.shape.heads].position;
    std::fill(scores[row] + position + 1, scores[row] + scores.columns(),
              -std::numeric_limits<float>::infinity());
  }
  return scores;
}

// The mean of the values, by weights that are positive and sum to 1.
void weighted_sum(const Matrix& weights, Values V, MatrixRows<float> out) {
  V.cache.sum_values(weights, V.rows, out);
}

// Attention(Q, K, V) = softmax(Q Kᵀ / √d_k + bias + mask) V
//
// In all heads at once. Q and out are [tokens, heads, d_k]; each step is [tokens, heads, keys].
void attend(Queries Q, Tokens tokens, const AttentionSettings& settings, MatrixRows<float> out) {
  const Keys K{*tokens[0].cache, tokens[0].rows};
  const Values V{*tokens[0].cache, tokens[0].rows};

  const Matrix products = dot(Q, K);                                 // Q Kᵀ
  const Matrix scaled = scale_and_bias(products, tokens, settings);  // … / √d_k + bias
  const Matrix masked = mask(scaled, tokens, settings);              // … + mask
  const Matrix weights = softmax(masked);                            // softmax(…)
  weighted_sum(weights, V, out);                                     // … V

  if (!tokens[0].observer) return;  // they are of one sentence, and so have one observer
  for (int i = 0; i < Q.count; ++i)
    AttentionTap(Q[i], tokens[i], settings).show(i, products, scaled, masked, weights, out[i]);
}

// How many tokens, from the first, go through attend() together. More would outgrow the CPU's
// cache.
int count_with_same_keys(Tokens tokens) {
  constexpr int kMostTogether = 8;
  int count = 1;
  while (count < std::min<int>(kMostTogether, tokens.size()) &&
         tokens[count].cache == tokens[0].cache &&
         tokens[count].rows.data() == tokens[0].rows.data())
    ++count;
  return count;
}

// Shares the tokens out between threads, in parts that keep together any two with the same `owner`.
template <class Owner>
void split_tokens(Tokens tokens, Owner* TokenContext::*owner, const auto& task) {
  const auto next_cut = [&](int at) {
    while (at > 0 && at < std::ssize(tokens) && tokens[at].*owner &&
           tokens[at].*owner == tokens[at - 1].*owner)
      ++at;
    return at;
  };
  split_briefly(tokens.size(), tokens.size(),
                [&](int first, int last) { task(next_cut(first), next_cut(last)); });
}

}  // namespace

MultiHeadAttention::MultiHeadAttention(Weights& weights, const Config& config,
                                       const std::string& prefix, const AttentionNames& names,
                                       const AttentionSettings& settings)
    : settings_(settings) {
  settings_.shape = {config.heads, config.head_size};
  settings_.scale = config.attention_scale;
  const int inner = config.heads * config.head_size;
  to_query_ = weights.linear({{prefix + names.query}, config.width, inner, config.biases});
  to_key_value_ = weights.linear(
      {{prefix + names.key, prefix + names.value}, config.width, inner, config.biases});
  to_output_ = weights.linear({{prefix + names.output}, inner, config.width, config.biases});
}

void MultiHeadAttention::store_keys_and_values(const Matrix& x,
                                               std::span<const TokenContext> contexts) const {
  const Matrix KV = (*to_key_value_)(x);
  split_tokens(contexts, &TokenContext::cache, [&](int first, int last) {
    for (int i = first; i < last; ++i) contexts[i].cache->store(contexts[i].row, KV[i]);
  });
}

Matrix MultiHeadAttention::operator()(const Matrix& x,
                                      std::span<const TokenContext> contexts) const {
  const Matrix Q = (*to_query_)(x);     // Q = x W^Q
  Matrix heads(Q.rows(), Q.columns());  // Concat(head_1, ..., head_h)
  // Calls to one observer must not overlap.
  split_tokens(contexts, &TokenContext::observer, [&](int first, int last) {
    for (int count = 0; first < last; first += count) {
      count = count_with_same_keys(contexts.subspan(first, last - first));
      attend({Q[first], Q.stride(), count}, contexts.subspan(first, count), settings_,
             {heads[first], heads.stride(), count});
    }
  });
  Matrix out = (*to_output_)(heads);  // … W^O

  for (int i = 0; i < out.rows(); ++i) {
    if (contexts[i].observer) AttentionTap(Q[i], contexts[i], settings_).show_projected(out, i);
  }
  return out;
}

}  // namespace regard
