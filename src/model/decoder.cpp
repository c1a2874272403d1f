#include "model/decoder.h"

namespace regard {
namespace {

void expect_caches(std::span<const TokenContext> tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i == 0 || tokens[i].cache != tokens[i - 1].cache) tokens[i].cache->expect();
  }
}

}  // namespace

Decoder::Decoder(Weights& weights, const Config& config)
    : embedding_(weights, config, config.decoder) {
  const StackConfig& stack = config.decoder;
  if (!stack.position_bias.empty()) {
    position_bias_ = std::make_unique<PositionBias>(weights, config, stack.position_bias,
                                                    /*bidirectional=*/false);
  }
  if (!stack.final_norm.empty()) final_norm_.emplace(weights, config, stack.final_norm);
  for (int layer = 0; layer < stack.layers; ++layer) {
    const std::string prefix = stack.layer_prefix + std::to_string(layer);
    const AttentionSettings masked{AttentionKind::decoder, layer, position_bias_.get(),
                                   /*causal=*/true};
    const AttentionSettings cross{AttentionKind::cross, layer,
                                  /*bias=*/nullptr, /*causal=*/false};
    layers_.push_back({{weights, config, prefix + stack.self_attention.norm},
                       {weights, config, prefix, stack.self_attention, masked},
                       {weights, config, prefix + stack.cross_attention.norm},
                       {weights, config, prefix, stack.cross_attention, cross},
                       {weights, config, prefix + stack.feed_forward.norm},
                       {weights, config, stack, prefix}});
  }
}

void Decoder::store_source(const Matrix& encoded, std::vector<TokenContext> tokens,
                           std::span<SentenceCache* const> sentences) const {
  for (std::size_t l = 0; l < layers_.size(); ++l) {
    for (std::size_t i = 0; i < tokens.size(); ++i) tokens[i].cache = sentences[i]->source[l].get();
    layers_[l].cross_attention.store_keys_and_values(encoded, tokens);
  }
}

Matrix Decoder::operator()(std::span<const TokenContext> tokens,
                           std::span<SentenceCache* const> sentences) const {
  std::vector<TokenContext> at_target(tokens.begin(), tokens.end());
  std::vector<TokenContext> at_source = at_target;
  Matrix x = embedding_(tokens);
  for (std::size_t l = 0; l < layers_.size(); ++l) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      at_target[i].cache = sentences[i]->target[l].get();
      at_source[i].cache = sentences[i]->source[l].get();
      at_source[i].rows = sentences[i]->source_rows;
    }
    expect_caches(at_target);
    expect_caches(at_source);
    const Layer& layer = layers_[l];
    layer.around_self_attention(x, [&](const Matrix& input) {
      layer.self_attention.store_keys_and_values(input, at_target);
      return layer.self_attention(input, at_target);
    });
    layer.around_cross_attention(
        x, [&](const Matrix& input) { return layer.cross_attention(input, at_source); });
    layer.around_feed_forward(x, layer.feed_forward);
  }
  return final_norm_ ? (*final_norm_)(x) : std::move(x);
}

}  // namespace regard
