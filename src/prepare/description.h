// Everything about a model but its weights.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/config.h"
#include "prepare/language_pairs.h"

namespace regard {

// What is peculiar to a model, as data: its languages, its prompts and its settings for text.
struct Profile {
  LanguagePairs pairs;
  int max_source_tokens = 0;       // what the encoder accepts, prompt and end mark included
  int reliable_source_tokens = 0;  // a longer sentence is better split at its clauses
  int output_stop = 0;             // the model ends at this many tokens, done or not; 0: never
  std::string short_text_prefix;   // makes the model read a few words as a label
  std::string phrase_prefix;       // the same for headings and other text that is no sentence
  bool closed_vocabulary = false;  // knows a fixed list of words, so others deserve a warning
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

}  // namespace regard
