#include "prepare/description.h"

#include "base/error.h"

namespace regard {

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

}  // namespace regard
