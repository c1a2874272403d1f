// What is peculiar to a model, as data: its languages, its prompts and its habits.
#pragma once

#include <string>
#include <vector>

namespace regard {

struct LanguagePair {
  std::string from;  // a code such as "en"
  std::string to;
  std::string prompt;          // text that goes before the source, as in T5
  std::string language_token;  // a vocabulary entry that goes first, such as >>fra<<
};

struct Profile {
  std::vector<LanguagePair> pairs;  // the first is the default
  int max_source_tokens = 0;        // what the encoder accepts, prompt and end mark included
  int reliable_source_tokens = 0;   // a longer sentence is better split at its clauses
  int output_stop = 0;              // the model ends at this many tokens, done or not; 0: never
  std::string short_text_prefix;    // makes the model read a few words as a label
  bool closed_vocabulary = false;   // knows a fixed list of words, so others deserve a warning
};

}  // namespace regard
