// Everything about a model but its weights.
#pragma once

#include <map>
#include <string>

#include "model/config.h"
#include "prepare/profile.h"
#include "text/tokenizer.h"

namespace regard {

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
