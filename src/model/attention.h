// MultiHead(Q, K, V) = Concat(head_1, ..., head_h) W^O
//   where head_i = Attention(Q W_i^Q, K W_i^K, V W_i^V)
//
//                       queries from   keys and values from   causal
//   encoder self        the source     the source             no
//   decoder self        the target     the target             yes
//   encoder-decoder     the target     the encoder's output   no
#pragma once

#include "model/config.h"
#include "model/query.h"

namespace regard {

class MultiHeadAttention {
 public:
  MultiHeadAttention(Weights& weights, const Config& config, const std::string& prefix,
                     const AttentionNames& names, const AttentionRules& rules);

  // Projects each row of x to its key and value, and stores them in its query's memory.
  void remember(const Matrix& x, std::span<const Query> queries) const;

  // Lets each row of x look at its query's memory. [tokens, width] to [tokens, width].
  Matrix operator()(const Matrix& x, std::span<const Query> queries) const;

 private:
  AttentionRules rules_;
  CacheLayout heads_;
  std::unique_ptr<Linear> to_query_;      // W^Q of all heads
  std::unique_ptr<Linear> to_key_value_;  // W^K and W^V of all heads
  std::unique_ptr<Linear> to_output_;     // W^O
};

}  // namespace regard
