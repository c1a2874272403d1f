// The encoder reads the source: every token looks at every other.
#pragma once

#include "model/attention.h"
#include "model/layers.h"

namespace regard {

class Encoder {
 public:
  Encoder(Weights& weights, const Config& config);

  // `tokens` are whole sentences, end to end, with no padding; each has a query, whose memory is
  // its sentence's. Returns [tokens, width].
  Matrix operator()(std::span<const int> tokens, std::span<const Query> queries) const;

 private:
  struct Layer {
    Residual around_attention;
    MultiHeadAttention self_attention;
    Residual around_feed_forward;
    FeedForward feed_forward;
  };

  StackEnds ends_;
  std::vector<Layer> layers_;
};

}  // namespace regard
