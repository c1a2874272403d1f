#include "model/encoder.h"

namespace regard {

Encoder::Encoder(Weights& weights, const Config& config)
    : ends_(weights, config, config.encoder, /*both_ways=*/true) {
  const StackConfig& stack = config.encoder;
  for (int layer = 0; layer < stack.layers; ++layer) {
    const std::string prefix = stack.layer_prefix + std::to_string(layer);
    const AttentionRules self{AttentionKind::encoder, layer, config.attention_scale,
                              ends_.position_bias(), /*causal=*/false};
    layers_.push_back({{weights, config, prefix + stack.self_attention.norm},
                       {weights, config, prefix, stack.self_attention, self},
                       {weights, config, prefix + stack.feed_forward.norm},
                       {weights, config, stack, prefix}});
  }
}

Matrix Encoder::operator()(std::span<const int> tokens, std::span<const Query> queries) const {
  Matrix x = ends_.embed(tokens, queries);
  for (const Layer& layer : layers_) {
    layer.around_attention(x, [&](const Matrix& input) {
      layer.self_attention.remember(input, queries);
      return layer.self_attention(input, queries);
    });
    layer.around_feed_forward(x, layer.feed_forward);
  }
  return ends_.finish(std::move(x));
}

}  // namespace regard
