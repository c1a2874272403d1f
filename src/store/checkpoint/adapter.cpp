#include "store/checkpoint/adapter.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/embedded.h"
#include "store/checkpoint/tensor_files.h"
#include "store/untrusted.h"

namespace regard {
namespace {

constexpr std::string_view kPeftPrefix = "base_model.model.";
constexpr const char* kWeightsFiles[] = {"adapter_model.safetensors", "adapter_model.bin"};

using AdapterConfig = nlohmann::ordered_json;  // the order of patterns matters

bool is_set(const AdapterConfig& value) { return !value.empty() && value != false; }

// PEFT's variants of LoRA merge by other formulas, or change the base before training.
void check_plain_lora(const AdapterConfig& config) {
  if (const auto type = config.value("peft_type", AdapterConfig()); type != "LORA") {
    fail("its peft_type is {}, and only LORA is read", excerpt(type.dump()));
  }
  const RE2 variant(
      "use_.*|.*_config|layer_replication|lora_bias|target_parameters|alora_invocation_tokens");
  const RE2 harmless("use_rslora|eva_config|runtime_config");
  const RE2 plain_start(R"(true|false|"(?i:gaussian|eva|orthogonal)\")");
  for (const auto& [key, value] : config.items()) {
    const bool refused =
        key == "init_lora_weights"
            ? !RE2::FullMatch(value.dump(), plain_start)
            : RE2::FullMatch(key, variant) && !RE2::FullMatch(key, harmless) && is_set(value);
    if (refused) {
      fail("it sets {} to {}, and only plain LoRA is read; merge it with PEFT's merge_and_unload()",
           excerpt(key), excerpt(value.dump()));
    }
  }
}

// A setting for one layer: that of the first pattern which matches the end of its name.
double setting_for(const AdapterConfig& config, const std::string& layer, const char* key,
                   const char* patterns_key, double otherwise) {
  const AdapterConfig patterns = config.value(patterns_key, AdapterConfig());
  for (const auto& [pattern, value] : patterns.items()) {
    const RE2 ending("(.*\\.)?(" + pattern + ")", RE2::Quiet);
    if (!ending.ok()) fail("cannot read {} in its {}", excerpt(pattern), patterns_key);
    if (RE2::FullMatch(layer, ending)) return value;
  }
  return config.value(key, otherwise);
}

// alpha / rank, or alpha / √rank.
float scale_of(const AdapterConfig& config, const std::string& layer, double rank) {
  constexpr double kDefaultAlpha = 8;
  if (setting_for(config, layer, "r", "rank_pattern", rank) != rank) {
    fail("its config and its tensors differ in the rank of {}", excerpt(layer));
  }
  const double alpha = setting_for(config, layer, "lora_alpha", "alpha_pattern", kDefaultAlpha);
  const bool stabilised = is_set(config.value("use_rslora", AdapterConfig()));
  return static_cast<float>(alpha / (stabilised ? std::sqrt(rank) : rank));
}

std::vector<float> finite_numbers(const std::string& name, const Tensor& tensor) {
  std::vector<float> numbers = tensor.floats();
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    fail("its tensor {} holds NaN or infinity", excerpt(name));
  }
  return numbers;
}

Tensor& tensor_to_change(Checkpoint& checkpoint, const std::string& name) {
  // They are often one matrix under several names, and a change would reach only some of its uses.
  if (RE2::PartialMatch(name, R"(\b(lm_head|shared|embed_tokens|embed_positions)\b|\.lora_)")) {
    fail("it changes {}, and only layers' matrices are merged; use PEFT's merge_and_unload()",
         excerpt(name));
  }
  const auto found = checkpoint.tensors.find(name);
  if (found == checkpoint.tensors.end()) {
    fail("it changes {}, which the model does not have; give -m the adapter's base", excerpt(name));
  }
  return found->second;
}

void check_shape(const std::string& name, const Tensor& tensor,
                 const std::vector<std::int64_t>& given) {
  if (tensor.shape == given) return;
  fail("it is for a {} of shape {}, and the model's is {}; give -m the adapter's base",
       excerpt(name), given, tensor.shape);
}

void add_update(const Adapter& adapter, const AdapterConfig& config, const std::string& layer,
                Checkpoint& checkpoint) {
  const auto factor = [&](char letter) -> const Tensor& {
    const auto found =
        adapter.tensors.find(fmt::format("{}{}.lora_{}.weight", kPeftPrefix, layer, letter));
    if (found == adapter.tensors.end() || found->second.shape.size() != 2) {
      fail("it has no matrix lora_{} for {}", letter, excerpt(layer));
    }
    return found->second;
  };
  const Tensor& a = factor('A');  // [rank, inputs]
  const Tensor& b = factor('B');  // [outputs, rank]
  const std::int64_t rank = a.shape[0];
  if (rank == 0 || b.shape[1] != rank) fail("its factors for {} differ in rank", excerpt(layer));
  Tensor& weight = tensor_to_change(checkpoint, layer + ".weight");
  check_shape(layer, weight, {b.shape[0], a.shape[1]});
  weight.update = std::make_shared<const LowRankUpdate>(
      LowRankUpdate{rank, scale_of(config, layer, static_cast<double>(rank)),
                    finite_numbers(layer, a), finite_numbers(layer, b)});
}

// The settings go into the config, so that exported weights keep them.
std::string with_settings(const std::string& config_text, const std::string& settings) {
  Json config = parse_json_object(config_text, kConfigFile);
  config["regard"].update(parse_json_object(settings, kSettingsFile));
  return config.dump();
}

}  // namespace

std::vector<std::string> adapter_files_in(const fs::path& folder) {
  std::error_code absent;
  const auto has = [&](const char* name) { return fs::is_regular_file(folder / name, absent); };
  const auto* weights = std::ranges::find_if(kWeightsFiles, has);
  if (!has(kAdapterConfigFile) || weights == std::end(kWeightsFiles)) {
    fail("{} has no {}; give --adapter a folder that PEFT's save_pretrained wrote", folder.string(),
         has(kAdapterConfigFile) ? kWeightsFiles[0] : kAdapterConfigFile);
  }
  if (has(kSettingsFile)) return {kAdapterConfigFile, kSettingsFile, *weights};
  return {kAdapterConfigFile, *weights};
}

Adapter read_adapter_folder(const fs::path& folder) {
  const std::vector<std::string> files = adapter_files_in(folder);
  const bool has_settings = std::ranges::count(files, kSettingsFile) > 0;
  Adapter adapter{
      read_within(folder / kAdapterConfigFile, limits::kDescriptionBytes),
      has_settings ? read_within(folder / kSettingsFile, limits::kDescriptionBytes) : "{}",
      {}};
  read_weights_into(adapter.tensors, folder / files.back(), "replace it with a good copy");
  return adapter;
}

Adapter built_in_adapter(const std::string& folder) {
  const auto file = [&](const char* name) {
    return store_files().find(folder + "/" + name)->content;
  };
  return {std::string(file(kAdapterConfigFile)), std::string(file(kSettingsFile)),
          read_safetensors(file(kWeightsFiles[0]), nullptr)};
}

std::string base_of_adapter(const fs::path& folder) {
  const fs::path path = folder / adapter_files_in(folder).front();
  const Json base = parse_json_object(read_within(path, limits::kDescriptionBytes),
                                      path.string())["base_model_name_or_path"];
  return base.is_string() ? base.get<std::string>() : "";
}

void merge_adapter(const Adapter& adapter, Checkpoint& checkpoint) try {
  parse_json_object(adapter.config, kAdapterConfigFile);  // for its limits
  const auto config = AdapterConfig::parse(adapter.config);
  check_plain_lora(config);
  if (adapter.tensors.empty()) fail("it has no tensors");
  const RE2 factor_name(R"((.+)\.lora_[AB]\.weight)");
  std::set<std::string> layers;
  for (const auto& [key, tensor] : adapter.tensors) {
    if (!key.starts_with(kPeftPrefix))
      fail("its tensor {} is not named as PEFT's are", excerpt(key));
    std::string name = key.substr(kPeftPrefix.size());
    if (std::string layer; RE2::FullMatch(name, factor_name, &layer)) {
      layers.insert(std::move(layer));
    } else {  // a bias or a norm that was trained whole
      RE2::Replace(&name, R"(\.base_layer\.)", ".");
      Tensor& whole = tensor_to_change(checkpoint, name);
      check_shape(name, whole, tensor.shape);
      whole = {tensor.shape, tensor.type, tensor.bytes, tensor.owner};
    }
  }
  for (const std::string& layer : layers) add_update(adapter, config, layer, checkpoint);
  checkpoint.config = with_settings(checkpoint.config, adapter.settings);
} catch (const Json::exception& error) {
  fail("its {} is malformed: {}", kAdapterConfigFile, error.what());
}

}  // namespace regard
