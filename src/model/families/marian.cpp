// Marian (OPUS-MT) is the original Transformer: a layer norm after each sublayer, and sinusoids.
#include <cmath>

#include "model/families/family.h"

namespace regard {
namespace {

Config marian_config(const ConfigFields& fields) {
  Config config;
  config.width = fields.number("d_model", 1, kMaxWidth);
  config.heads = fields.number("encoder_attention_heads", 1, 256);
  config.head_size = config.width / config.heads;
  if (config.width % config.heads != 0 ||
      fields.number("decoder_attention_heads", 1, 256) != config.heads) {
    fail("the model's encoder and decoder must have the same number of heads, dividing d_model");
  }
  config.biases = true;
  config.norm_epsilon = 1e-5F;
  config.activation = activation_named(fields.get<std::string>("activation_function", "gelu"));
  config.attention_scale = 1 / std::sqrt(static_cast<float>(config.head_size));
  if (fields.get<bool>("scale_embedding", false)) {
    config.embedding_scale = std::sqrt(static_cast<float>(config.width));
  }
  config.max_positions = fields.number("max_position_embeddings", 8, kMaxPositions, 1024);
  // max_length counts the start token.
  config.max_output_tokens =
      std::min(config.max_positions, fields.number("max_length", 2, 1 << 30, 1 << 30) - 1);

  const bool shared = fields.get<bool>("share_encoder_decoder_embeddings", true);
  const int vocabulary = fields.number("vocab_size", 2, kMaxVocabulary);
  const auto attention = [](const std::string& at) {
    return AttentionNames{at + "_layer_norm", at + ".q_proj", at + ".k_proj", at + ".v_proj",
                          at + ".out_proj"};
  };
  const auto stack = [&](const std::string& name) {
    return StackConfig{
        .layers = fields.number((name + "_layers").c_str(), 1, kMaxLayers),
        .hidden_width = fields.number((name + "_ffn_dim").c_str(), 1, kMaxWidth),
        .vocabulary = vocabulary,
        .embedding = shared ? std::vector<std::string>{"model.shared.weight",
                                                       "model.encoder.embed_tokens.weight",
                                                       "model.decoder.embed_tokens.weight"}
                            : std::vector{"model." + name + ".embed_tokens.weight"},
        .layer_prefix = "model." + name + ".layers.",
        .self_attention = attention(".self_attn"),
        .cross_attention = attention(".encoder_attn"),
        .feed_forward = {".final_layer_norm", {".fc1"}, ".fc2"},
        .position_bias = {},
        .final_norm = {}};
  };
  config.encoder = stack("encoder");
  config.decoder = stack("decoder");
  if (!shared)
    config.decoder.vocabulary = fields.number("decoder_vocab_size", 2, kMaxVocabulary, vocabulary);
  if (fields.get<bool>("tie_word_embeddings", true)) config.output_table = config.decoder.embedding;
  config.output_table.emplace_back("lm_head.weight");
  config.output_bias = "final_logits_bias";

  const int last_token = config.decoder.vocabulary - 1;
  config.start_token = fields.number("decoder_start_token_id", 0, last_token);
  config.end_token = fields.number("eos_token_id", 0, last_token, 0);
  config.banned_tokens = {fields.number("pad_token_id", 0, last_token, config.start_token)};
  return config;
}

}  // namespace

Family marian_family() {
  return {.model_type = "marian",
          .title = "marian (OPUS-MT)",
          .read_config = marian_config,
          .tokenizer_files = {{"source.spm"}, {"target.spm"}, {"vocab.json"}},
          .optional_tokenizer_files = {"target_vocab.json", "tokenizer_config.json"},
          .profile_settings = R"({"reliable_source_tokens": 150})"};
}

}  // namespace regard
