#include "prepare/description.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "model/families/family.h"
#include "store/checkpoint/checkpoint.h"

namespace regard {
namespace {

using nlohmann::json;

Profile read_profile(const std::string& model_name, std::string_view config_json,
                     const TokenizerFiles& files, const Config& config,
                     const Tokenizer& source) try {
  const auto file = [&](const char* name) {
    return files.contains(name) ? json::parse(files.at(name)) : json::object();
  };
  const json fields = json::parse(config_json);
  json settings = json::parse(config.family->profile_settings);
  check_settings_keys(
      file(kSettingsFile),
      "pairs short_text_prefix phrase_prefix reliable_source_tokens output_stop closed_vocabulary");
  settings.update(file(kSettingsFile));
  settings.update(fields.value("regard", json::object()));  // an adapter's are here

  Profile profile;
  profile.pairs =
      read_pairs_of_model(model_name, settings, fields, file("tokenizer_config.json"), source);
  profile.max_source_tokens = config.max_positions;
  profile.reliable_source_tokens =
      std::clamp<int>(settings.at("reliable_source_tokens"), 4, config.max_positions * 2 / 3);
  profile.output_stop = settings.value("output_stop", 0);
  profile.short_text_prefix = settings.value("short_text_prefix", "");
  profile.phrase_prefix = settings.value("phrase_prefix", profile.short_text_prefix);
  profile.closed_vocabulary = settings.value("closed_vocabulary", false);
  return profile;
} catch (const json::exception& error) {
  fail("the model's config.json, tokenizer_config.json or regard.json is malformed: {}",
       error.what());
}

}  // namespace

Description::Description(const std::string& name, std::string_view config_json,
                         const std::map<std::string, std::string>& tokenizer_files)
    : config(read_config(config_json)), tokenizers(Tokenizers::from_files(tokenizer_files)) {
  if (tokenizers.source->size() > config.encoder.vocabulary ||
      tokenizers.target->size() > config.decoder.vocabulary) {
    fail("the tokenizer has more pieces than the config's vocab_size; use the files of one model");
  }
  profile = read_profile(name, config_json, tokenizer_files, config, *tokenizers.source);
}

std::vector<int> Description::prompt_ids(const LanguagePair& pair) const {
  std::vector<int> ids = tokenizers.source->encode(pair.prompt).ids;
  if (!pair.language_token.empty())
    ids.insert(ids.begin(), tokenizers.source->find(pair.language_token).value());
  return ids;
}

}  // namespace regard
