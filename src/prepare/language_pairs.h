// Which languages a model translates, how it is asked for each, and which model has a pair.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "text/tokenizer.h"

namespace regard {

struct LanguagePair {
  std::string from;  // a BCP 47 tag; "und" if the model does not say, or reads many
  std::string to;
  std::string prompt{};           // text that goes before the source, as in T5
  std::string language_token{};   // a vocabulary entry that goes first, such as >>fra<<
  std::string informal_prompt{};  // asks for tu; empty if the model cannot be asked
};

struct LanguagePairs {
  std::vector<LanguagePair> all;
  std::string usual_target;  // empty if the user must choose one

  // The pair with that target, or else the first.
  const LanguagePair& usual() const;
};

// An Error for a key of regard.json that is not among the `known` words, since it may be a slip.
void check_settings_keys(const nlohmann::json& object, std::string_view known);

// From the first of these that names any: regard's own settings, the tasks in T5's config.json,
// and the tokenizer with the model's name.
LanguagePairs read_pairs_of_model(const std::string& model_name, const nlohmann::json& settings,
                                  const nlohmann::json& config,
                                  const nlohmann::json& tokenizer_config, const Tokenizer& source);

// The pair that fits these tags best, if any does. An empty one means the model's default.
std::optional<LanguagePair> find_pair(const LanguagePairs& pairs, const std::string& source,
                                      const std::string& target);

// The same for what a user gave, under the user's own tags. A pair that it lacks is a UsageError.
LanguagePair choose_pair(const LanguagePairs& pairs, const std::string& model_name,
                         const std::string& from, const std::string& to);

// The user's own prompt may ask for any languages. It replaces the model's, and must come with
// `to`.
LanguagePair pair_with_prompt(const LanguagePairs& pairs, const std::string& prompt,
                              const std::string& from, const std::string& to);

// The name of the model for these languages. English and French stand in for those that are empty.
std::string model_for_pair(const std::string& from, const std::string& to);

}  // namespace regard
