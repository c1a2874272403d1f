#include "model/config.h"

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.h"

namespace regard {
namespace {

// Far above any translation model's, and low enough that no size overflows.
constexpr int kMaxWidth = 1 << 16;
constexpr int kMaxLayers = 256;
constexpr int kMaxVocabulary = 1 << 20;
constexpr int kMaxPositions = 4096;

class Fields {
 public:
  explicit Fields(std::string_view text) : json_(nlohmann::json::parse(text, nullptr, false)) {
    if (!json_.is_object()) fail("the model's config.json is not a JSON object");
  }

  template <class Value>
  Value get(const char* name, std::optional<Value> otherwise = {}) const {
    const auto field = json_.find(name);
    if (field == json_.end() || field->is_null()) {
      if (!otherwise) fail("the model's config.json has no \"{}\"", name);
      return *otherwise;
    }
    try {
      return field->template get<Value>();
    } catch (const nlohmann::json::exception&) {
      fail("\"{}\" has the wrong type in the model's config.json", name);
    }
  }

  int number(const char* name, int least, int most, std::optional<double> otherwise = {}) const {
    const auto value = get<double>(name, otherwise);
    if (value < least || value > most || value != std::floor(value)) {
      fail("\"{}\" is {} in the model's config.json; it must be from {} to {}", name, value, least,
           most);
    }
    return static_cast<int>(value);
  }

 private:
  nlohmann::json json_;
};

Activation activation_named(const std::string& name) {
  const std::map<std::string, Activation> known = {
      {"relu", Activation::relu},          {"swish", Activation::swish},
      {"silu", Activation::swish},         {"gelu", Activation::gelu},
      {"gelu_new", Activation::gelu_tanh}, {"gelu_pytorch_tanh", Activation::gelu_tanh}};
  if (!known.contains(name)) {
    fail("the model's activation is '{}'; regard runs relu, swish, gelu and gelu_new", name);
  }
  return known.at(name);
}

Config t5_config(const Fields& fields) {
  Config config;
  config.width = fields.number("d_model", 1, kMaxWidth);
  config.heads = fields.number("num_heads", 1, 256);
  config.head_size = fields.number("d_kv", 1, 1024);
  config.norm_first = true;
  config.norm_epsilon = fields.get<float>("layer_norm_epsilon", 1e-6F);
  config.position_buckets = fields.number("relative_attention_num_buckets", 4, 1024, 32);
  config.position_reach = fields.number("relative_attention_max_distance",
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

Config marian_config(const Fields& fields) {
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

Config read_config(std::string_view json) {
  const std::map<std::string, Config (*)(const Fields&)> families = {{"t5", t5_config},
                                                                     {"marian", marian_config}};
  const Fields fields(json);
  const auto family = fields.get<std::string>("model_type");
  if (!families.contains(family)) {
    fail("the model's architecture is '{}'; regard runs t5 and marian (OPUS-MT) models", family);
  }
  Config config = families.at(family)(fields);
  config.family = family;
  return config;
}

}  // namespace regard
