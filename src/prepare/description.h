// Everything about a model but its weights.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/config.h"
#include "text/tokenizer.h"

namespace regard {

struct LanguagePair {
  std::string from;  // a code such as "en"
  std::string to;
  std::string prompt;             // text that goes before the source, as in T5
  std::string language_token;     // a vocabulary entry that goes first, such as >>fra<<
  std::string informal_prompt{};  // asks for tu; empty if the model cannot be asked
};

// What is peculiar to a model, as data: its languages, its prompts and its settings for text.
struct Profile {
  std::vector<LanguagePair> pairs;  // the first is the default
  int max_source_tokens = 0;        // what the encoder accepts, prompt and end mark included
  int reliable_source_tokens = 0;   // a longer sentence is better split at its clauses
  int output_stop = 0;              // the model ends at this many tokens, done or not; 0: never
  std::string short_text_prefix;    // makes the model read a few words as a label
  std::string phrase_prefix;        // the same for headings and other text that is no sentence
  bool closed_vocabulary = false;   // knows a fixed list of words, so others deserve a warning
};

struct Description {
  Config config;
  Tokenizers tokenizers;
  Profile profile;

  Description(const std::string& name, std::string_view config_json,
              const std::map<std::string, std::string>& tokenizer_files);

  // What goes before every source: the language token or the prompt.
  std::vector<int> prompt_ids(const LanguagePair& pair) const;
};

// "fra", "FR" and "fr" are one language, as are "pt-BR" and "pt_br".
std::string language_code(const std::string& name);

// An empty `from` or `to` means the model's default. A pair that it lacks is a UsageError.
LanguagePair choose_pair(const Profile& profile, const std::string& model_name,
                         const std::string& from, const std::string& to);

}  // namespace regard
