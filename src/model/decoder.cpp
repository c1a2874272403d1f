#include "model/decoder.h"

namespace regard {

Decoder::Decoder(Weights& weights, const Config& config)
    : ends_(weights, config, config.decoder, /*both_ways=*/false) {
  const StackConfig& stack = config.decoder;
  for (int layer = 0; layer < stack.layers; ++layer) {
    const std::string prefix = stack.layer_prefix + std::to_string(layer);
    const AttentionRules masked{AttentionKind::decoder, layer, config.attention_scale,
                                ends_.position_bias(), /*causal=*/true};
    const AttentionRules cross{AttentionKind::cross, layer, config.attention_scale,
                               /*bias=*/nullptr, /*causal=*/false};
    layers_.push_back({{weights, config, prefix + stack.self_attention.norm},
                       {weights, config, prefix, stack.self_attention, masked},
                       {weights, config, prefix + stack.cross_attention.norm},
                       {weights, config, prefix, stack.cross_attention, cross},
                       {weights, config, prefix + stack.feed_forward.norm},
                       {weights, config, stack, prefix}});
  }
}

void Decoder::remember_source(const Matrix& encoded, std::span<SentenceCache* const> sentences,
                              std::vector<Query> queries) const {
  for (std::size_t l = 0; l < layers_.size(); ++l) {
    for (std::size_t i = 0; i < queries.size(); ++i)
      queries[i].memory = sentences[i]->source[l].get();
    layers_[l].cross_attention.remember(encoded, queries);
  }
}

Matrix Decoder::operator()(std::span<const int> tokens, std::span<SentenceCache* const> sentences,
                           std::vector<Query> queries) const {
  std::vector<Query>& at_target = queries;
  std::vector<Query> at_source = queries;
  Matrix x = ends_.embed(tokens, queries);
  for (std::size_t l = 0; l < layers_.size(); ++l) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      at_target[i].memory = sentences[i]->target[l].get();
      at_source[i].memory = sentences[i]->source[l].get();
      at_source[i].rows = sentences[i]->source_rows;
    }
    const Layer& layer = layers_[l];
    layer.around_self_attention(x, [&](const Matrix& input) {
      layer.self_attention.remember(input, at_target);
      return layer.self_attention(input, at_target);
    });
    layer.around_cross_attention(
        x, [&](const Matrix& input) { return layer.cross_attention(input, at_source); });
    layer.around_feed_forward(x, layer.feed_forward);
  }
  return ends_.finish(std::move(x));
}

}  // namespace regard
