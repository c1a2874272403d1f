#include "prepare/description.h"

#include <fmt/ranges.h>
#include <re2/re2.h>
#include <unicode/locid.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/error.h"
#include "model/families/family.h"
#include "store/catalogue.h"

namespace regard {
namespace {

using nlohmann::json;

constexpr const char* kUnnamedLanguage = "und";

// A tuned model lists its own pairs in its settings.
std::vector<LanguagePair> listed_pairs(const json& entries) {
  std::vector<LanguagePair> pairs;
  for (const json& entry : entries) {
    pairs.push_back({language_code(entry.at("from")), language_code(entry.at("to")),
                     entry.value("prompt", ""), "", entry.value("informal_prompt", "")});
  }
  return pairs;
}

// T5 lists its tasks as translation_en_to_fr, each with its prompt.
std::vector<LanguagePair> prompted_pairs(const json& tasks) {
  std::vector<LanguagePair> pairs;
  const RE2 task_name("translation_(\\w+)_to_(\\w+)");
  for (const auto& [name, task] : tasks.items()) {
    LanguagePair pair;
    if (!RE2::FullMatch(name, task_name, &pair.from, &pair.to)) continue;
    pair.prompt = task.value("prefix", "");
    pairs.push_back(pair);
  }
  return pairs;
}

// OPUS-MT names its languages beside the tokenizer, and tells several targets apart by a token.
std::vector<LanguagePair> named_pairs(const std::string& model_name, const json& tokenizer_config,
                                      const Tokenizer& source) {
  std::string from = kUnnamedLanguage, to = kUnnamedLanguage;
  RE2::PartialMatch(model_name, "opus-mt-(?:tc-\\w+-)?(\\w+)-(\\w+)/?$", &from, &to);
  const auto named = [&](const char* key, const std::string& otherwise) {
    const json name = tokenizer_config.value(key, json());
    return name.is_string() ? name.get<std::string>() : otherwise;
  };
  std::vector<LanguagePair> targets;
  for (int id = 0; id < source.size(); ++id) {
    const std::string piece = source.piece(id);
    if (piece.size() > 4 && piece.starts_with(">>") && piece.ends_with("<<")) {
      targets.push_back({"", language_code(piece.substr(2, piece.size() - 4)), "", piece});
    }
  }
  if (targets.empty()) targets.push_back({"", language_code(named("target_lang", to)), "", ""});

  std::vector<LanguagePair> pairs;
  std::istringstream sources(named("source_lang", from));
  for (std::string language; getline(sources, language, '+');) {
    for (LanguagePair pair : targets) {
      pair.from = language_code(language);
      pairs.push_back(pair);
    }
  }
  return pairs;
}

Profile read_profile(const std::string& model_name, std::string_view config_json,
                     std::string_view tokenizer_config_json, const Config& config,
                     const Tokenizer& source) try {
  const json fields = json::parse(config_json);
  json settings = json::parse(config.family->profile_settings);
  settings.update(fields.value("regard", json::object()));

  Profile profile;
  profile.pairs = listed_pairs(settings.value("pairs", json()));
  if (profile.pairs.empty())
    profile.pairs = prompted_pairs(fields.value("task_specific_params", json()));
  if (profile.pairs.empty())
    profile.pairs = named_pairs(model_name, json::parse(tokenizer_config_json), source);
  if (profile.pairs.empty()) fail("the model's tokenizer_config.json names no source language");
  std::stable_partition(profile.pairs.begin(), profile.pairs.end(),
                        [](const LanguagePair& pair) { return pair.to == "fr"; });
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

std::string language_code(const std::string& name) {
  return name.empty() ? name : icu::Locale(name.c_str()).getName();
}

Description::Description(const std::string& name, std::string_view config_json,
                         const std::map<std::string, std::string>& tokenizer_files)
    : config(read_config(config_json)), tokenizers(Tokenizers::from_files(tokenizer_files)) {
  if (tokenizers.source->size() > config.encoder.vocabulary ||
      tokenizers.target->size() > config.decoder.vocabulary) {
    fail("the tokenizer has more pieces than the config's vocab_size; use the files of one model");
  }
  const auto tokenizer_config = tokenizer_files.find("tokenizer_config.json");
  profile =
      read_profile(name, config_json,
                   tokenizer_config == tokenizer_files.end() ? "{}" : tokenizer_config->second,
                   config, *tokenizers.source);
}

std::vector<int> Description::prompt_ids(const LanguagePair& pair) const {
  std::vector<int> ids = tokenizers.source->encode(pair.prompt).ids;
  if (!pair.language_token.empty())
    ids.insert(ids.begin(), tokenizers.source->find(pair.language_token).value());
  return ids;
}

LanguagePair choose_pair(const Profile& profile, const std::string& model_name,
                         const std::string& from, const std::string& to) {
  const LanguagePair wanted{language_code(from), language_code(to), "", ""};
  // A model that does not name a language is taken at the user's word.
  const auto accept = [](std::string& offered, const std::string& asked) {
    if (offered == kUnnamedLanguage && !asked.empty()) offered = asked;
    return asked.empty() || offered == asked;
  };
  std::vector<std::string> names;
  for (LanguagePair pair : profile.pairs) {
    names.push_back(pair.from + "-" + pair.to);
    if (accept(pair.from, wanted.from) && accept(pair.to, wanted.to)) return pair;
  }
  const LanguagePair& usual = profile.pairs.front();
  const std::string source =
      from.empty() ? (wanted.to == usual.from ? usual.to : usual.from) : wanted.from;
  const std::string target = to.empty() ? (source == usual.to ? usual.from : usual.to) : wanted.to;
  const NamedModel* known = find_in_catalogue(model_name);
  fail<UsageError>(
      "{} does not translate {}-{}; it has {}. Try -m {}opus-mt-{}-{}", model_name, source, target,
      fmt::join(names, ", "),
      known && !known->base.empty() && source == usual.from ? known->base + " or -m " : "", source,
      target);
}

}  // namespace regard
