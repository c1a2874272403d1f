#include "prepare/language_pairs.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/ascii.h"
#include "base/error.h"
#include "text/language_tag.h"

namespace regard {
namespace {

using nlohmann::json;

// A model's label may also name a family, as "ROMANCE" does.
std::string tag_of_label(const std::string& label) {
  const std::string tag = language_tag(label).value_or("");
  return is_one_language(tag) ? tag : kUnknownLanguage;
}

// A tuned model lists its own pairs in its settings.
std::vector<LanguagePair> listed_pairs(const json& entries) {
  const auto tag_in = [](const json& entry, const char* key) {
    const auto label = entry.at(key).get<std::string>();
    if (!language_tag(label)) fail("its regard.json has '{}' for a language tag such as fr", label);
    return tag_of_label(label);
  };
  std::vector<LanguagePair> pairs;
  for (const json& entry : entries) {
    check_settings_keys(entry, "from to prompt informal_prompt");
    pairs.push_back({tag_in(entry, "from"), tag_in(entry, "to"), entry.value("prompt", ""), "",
                     entry.value("informal_prompt", "")});
  }
  return pairs;
}

// T5 lists its tasks as translation_en_to_fr, each with its prompt.
std::vector<LanguagePair> prompted_pairs(const json& tasks) {
  std::vector<LanguagePair> pairs;
  const RE2 task_name("translation_(\\w+)_to_(\\w+)");
  for (const auto& [name, task] : tasks.items()) {
    if (std::string from, to; RE2::FullMatch(name, task_name, &from, &to))
      pairs.push_back({tag_of_label(from), tag_of_label(to), task.value("prefix", "")});
  }
  return pairs;
}

// A model of several targets has a token for each: >>fra<< in OPUS-MT, and <2fr> in MADLAD, where
// it is written as text.
std::vector<LanguagePair> targets_with_tokens(const Tokenizer& source) {
  const RE2 marian_token(">>(.+)<<"), madlad_token("<2([a-z]{2,3}(?:[-_]\\w+)?)>");
  std::vector<LanguagePair> targets;
  for (int id = 0; id < source.size(); ++id) {
    const std::string piece = source.piece(id);
    if (!piece.starts_with(">>") && !piece.starts_with("<2")) continue;
    if (std::string label; RE2::FullMatch(piece, marian_token, &label)) {
      targets.push_back({"", tag_of_label(label), "", piece});
    } else if (RE2::FullMatch(piece, madlad_token, &label)) {
      targets.push_back({"", tag_of_label(label), piece});
    }
  }
  std::erase_if(targets, [](const LanguagePair& pair) { return pair.to == kUnknownLanguage; });
  return targets;
}

bool writes(const std::vector<LanguagePair>& pairs, const std::string& language) {
  return std::ranges::any_of(pairs, [&](const LanguagePair& pair) {
    return language_fit(language, pair.to) > LanguageFit::other_script;
  });
}

// The target that the model is named for, or else French, or else its only one.
LanguagePairs with_usual_target(std::vector<LanguagePair> pairs, const std::string& named) {
  for (const std::string& target : {named, std::string("fr")}) {
    if (!writes(pairs, target)) continue;
    std::stable_partition(pairs.begin(), pairs.end(),
                          [&](const auto& pair) { return pair.to == target; });
    return {std::move(pairs), target};
  }
  const std::string first = pairs.front().to;
  const bool is_alone = std::ranges::count(pairs, first, &LanguagePair::to) == std::ssize(pairs);
  return {std::move(pairs), is_alone ? first : ""};
}

// OPUS-MT names its languages beside the tokenizer, and in its own name.
LanguagePairs named_pairs(const std::string& model_name, const json& tokenizer_config,
                          const Tokenizer& source) {
  std::string from = kUnknownLanguage, to = kUnknownLanguage;
  RE2::PartialMatch(model_name, "opus-mt-(?:tc-\\w+-)?(\\w+)-(\\w+)/?$", &from, &to);
  const auto named = [&](const char* key, const std::string& otherwise) {
    const json name = tokenizer_config.value(key, json());
    return name.is_string() && !name.get<std::string>().empty() ? name.get<std::string>()
                                                                : otherwise;
  };
  to = tag_of_label(named("target_lang", to));
  std::vector<LanguagePair> targets = targets_with_tokens(source);
  if (targets.empty()) targets.push_back({"", to});

  std::vector<LanguagePair> pairs;
  std::istringstream sources(named("source_lang", from));
  for (std::string label; getline(sources, label, '+');) {
    from = tag_of_label(label);
    for (const LanguagePair& target : targets) pairs.emplace_back(target).from = from;
  }
  return with_usual_target(std::move(pairs), to);
}

// A model that does not name a language is taken at the user's word.
LanguageFit target_fit(const std::string& asked, const LanguagePair& pair) {
  return direction_fit("", asked, pair.from, pair.to).writing;
}

std::string listing(const std::vector<LanguagePair>& pairs) {
  constexpr std::size_t kMostListed = 12;
  std::vector<std::string> names;
  for (const LanguagePair& pair : pairs) {
    if (names.size() == kMostListed)
      return fmt::format("{} and {} more", fmt::join(names, ", "), pairs.size() - kMostListed);
    names.push_back(fmt::format("{} to {}", pair.from == kUnknownLanguage ? "any" : pair.from,
                                pair.to == kUnknownLanguage ? "any" : pair.to));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

// OPUS-MT's names have ISO 639's shortest code, and no region.
std::string opus_code(const std::string& tag) {
  const std::string language = primary_language(tag);
  return language == "fil" ? "tl" : language == "nb" ? "no" : language;
}

}  // namespace

void check_settings_keys(const json& object, std::string_view known) {
  for (const auto& [key, value] : object.items()) {
    if (!is_listed(key, known))
      fail("its regard.json has the key '{}', which is none of: {}", key, known);
  }
}

const LanguagePair& LanguagePairs::usual() const {
  return *std::ranges::max_element(
      all, {}, [&](const LanguagePair& pair) { return target_fit(usual_target, pair); });
}

LanguagePairs read_pairs_of_model(const std::string& model_name, const json& settings,
                                  const json& config, const json& tokenizer_config,
                                  const Tokenizer& source) {
  if (const auto pairs = listed_pairs(settings.value("pairs", json())); !pairs.empty())
    return {pairs, pairs.front().to};
  if (auto pairs = prompted_pairs(config.value("task_specific_params", json())); !pairs.empty())
    return with_usual_target(std::move(pairs), "fr");
  return named_pairs(model_name, tokenizer_config, source);
}

std::optional<LanguagePair> find_pair(const LanguagePairs& pairs, const std::string& source,
                                      const std::string& target) {
  // The default target is the usual one, or any that the given source has.
  const auto fits = [&](const LanguagePair& pair) {
    const auto [serves, writing, reading] = direction_fit(source, target, pair.from, pair.to);
    return std::tuple(serves, writing, target_fit(target.empty() ? pairs.usual_target : "", pair),
                      reading);
  };
  const LanguagePair& best = *std::ranges::max_element(pairs.all, {}, fits);
  return std::get<bool>(fits(best)) ? std::optional(best) : std::nullopt;
}

LanguagePair choose_pair(const LanguagePairs& pairs, const std::string& model_name,
                         const std::string& from, const std::string& to) {
  const std::string source = given_language(from), target = given_language(to);
  const std::optional<LanguagePair> found = find_pair(pairs, source, target);
  if (!found) {
    const std::string other =
        source.empty() || target.empty() || language_fit(source, target) == LanguageFit::none
            ? model_for_pair(source, target)
            : model_name;
    fail<UsageError>("{} does not translate{}{}; it has {}{}", model_name,
                     source.empty() ? "" : " from " + source, target.empty() ? "" : " to " + target,
                     listing(pairs.all), other == model_name ? "" : ". Try -m " + other);
  }
  if (target.empty() && pairs.usual_target.empty()) {
    fail<UsageError>("{} writes several languages; choose one with --to. It has {}", model_name,
                     listing(pairs.all));
  }
  LanguagePair best = *found;
  // With several sources to choose from, the text's own is not known.
  const auto has_other_source = [&](const LanguagePair& pair) {
    return pair.from != best.from && pair.to == best.to && pair.prompt == best.prompt;
  };
  if (std::ranges::any_of(pairs.all, has_other_source)) best.from = kUnknownLanguage;
  if (!source.empty()) best.from = source;
  if (!target.empty()) best.to = target;
  return best;
}

LanguagePair pair_with_prompt(const LanguagePairs& pairs, const std::string& prompt,
                              const std::string& from, const std::string& to) {
  const std::string source = given_language(from), target = given_language(to);
  if (target.empty()) fail<UsageError>("--prompt needs --to, for the language that it asks for");
  const std::optional<LanguagePair> known = find_pair(pairs, source, target);
  return {source.empty() ? known.value_or(pairs.usual()).from : source, target, prompt,
          known ? known->language_token : ""};
}

std::string model_for_pair(const std::string& from, const std::string& to) {
  std::string source = opus_code(given_language(from)), target = opus_code(given_language(to));
  if (source.empty()) source = target == "en" ? "fr" : "en";
  if (target.empty()) target = source == "fr" ? "en" : "fr";
  if (source == target) fail<UsageError>("--from and --to name the same language, {}", source);
  if (source == "en" && target == "fr") return "regard-en-fr";
  if (source == "en" && is_listed(target, "de ro")) return "t5-base";
  return fmt::format("opus-mt-{}-{}", source, target);
}

}  // namespace regard
