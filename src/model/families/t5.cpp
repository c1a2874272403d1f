// T5 and FLAN-T5: an RMS norm before each sublayer, no biases, and relative positions.
#include <cmath>

#include "model/families/family.h"

namespace regard {
namespace {

Config t5_config(const ConfigFields& fields) {
  Config config;
  config.width = fields.number("d_model", 1, kMaxWidth);
  config.heads = fields.number("num_heads", 1, 256);
  config.head_size = fields.number("d_kv", 1, 1024);
  config.norm_first = true;
  config.norm_epsilon = fields.get<float>("layer_norm_epsilon", 1e-6F);
  config.position_buckets = fields.number("relative_attention_num_buckets", 4, 1024, 32);
  config.position_max_distance = fields.number("relative_attention_max_distance",
                                               config.position_buckets / 2 + 1, 1 << 20, 128);
  config.max_positions = config.max_output_tokens =
      fields.number("n_positions", 16, kMaxPositions, 512);

  const auto projection = fields.get<std::string>("feed_forward_proj", "relu");
  const bool gated = projection.starts_with("gated-");
  config.activation =
      activation_named(projection == "gated-gelu" ? "gelu_new" : projection.substr(gated ? 6 : 0));

  const std::vector<std::string> shared = {"shared.weight", "encoder.embed_tokens.weight",
                                           "decoder.embed_tokens.weight"};
  const auto attention = [](const std::string& layer, const std::string& kind) {
    const std::string at = layer + kind;
    return AttentionNames{layer + "layer_norm", at + ".q", at + ".k", at + ".v", at + ".o"};
  };
  const auto stack = [&](const std::string& name, int layers, const std::string& last) {
    const std::string dense = last + "DenseReluDense.";
    return StackConfig{
        .layers = layers,
        .hidden_width = fields.number("d_ff", 1, kMaxWidth),
        .vocabulary = fields.number("vocab_size", 2, kMaxVocabulary),
        .embedding = shared,
        .layer_prefix = name + ".block.",
        .self_attention = attention(".layer.0.", "SelfAttention"),
        .cross_attention = attention(".layer.1.", "EncDecAttention"),
        .feed_forward = {last + "layer_norm",
                         gated ? std::vector{dense + "wi_0", dense + "wi_1"}
                               : std::vector{dense + "wi"},
                         dense + "wo"},
        .position_bias = name + ".block.0.layer.0.SelfAttention.relative_attention_bias.weight",
        .final_norm = name + ".final_layer_norm"};
  };
  const int layers = fields.number("num_layers", 1, kMaxLayers);
  config.encoder = stack("encoder", layers, ".layer.1.");
  config.decoder =
      stack("decoder", fields.number("num_decoder_layers", 1, kMaxLayers, layers), ".layer.2.");

  // Transformers 5 saves an untied model as tied, with scale_decoder_outputs false.
  const bool tied = fields.get<bool>("tie_word_embeddings", true);
  const bool scaled = fields.get<bool>("scale_decoder_outputs", tied);
  if (scaled) config.output_scale = 1 / std::sqrt(static_cast<float>(config.width));
  if (tied) config.output_table = shared;
  config.output_table.insert(scaled ? config.output_table.end() : config.output_table.begin(),
                             "lm_head.weight");

  const int last_token = config.decoder.vocabulary - 1;
  config.start_token = fields.number("decoder_start_token_id", 0, last_token, 0);
  config.end_token = fields.number("eos_token_id", 0, last_token, 1);
  return config;
}

}  // namespace

Family t5_family() {
  return {.model_type = "t5",
          .title = "t5",
          .read_config = t5_config,
          .tokenizer_files = {{"spiece.model", "tokenizer.json"}},
          .optional_tokenizer_files = {"added_tokens.json"},
          .profile_settings = R"({"reliable_source_tokens": 85, "output_stop": 113,
                                  "short_text_prefix": "• ", "phrase_prefix": "* "})"};
}

}  // namespace regard
