// All that tells one family of models from another. The layers are the same for all of them.
// To add a family, write a file such as t5.cpp, and add it to the table in family.cpp.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.h"
#include "model/config.h"

namespace regard {

// Far above any translation model's, and low enough that no size overflows.
inline constexpr int kMaxWidth = 1 << 16;
inline constexpr int kMaxLayers = 256;
inline constexpr int kMaxVocabulary = 1 << 20;
inline constexpr int kMaxPositions = 4096;

// The fields of a config.json. One that is absent is an Error, unless `otherwise` is given.
class ConfigFields {
 public:
  explicit ConfigFields(std::string_view text);

  template <class Value>
  Value get(const char* name, std::optional<Value> otherwise = {}) const {
    const auto field = json_.find(name);
    if (field == json_.end() || field->is_null()) {
      if (!otherwise) fail("the model's config.json has no \"{}\"", name);
      return *otherwise;
    }
    try {
      return field->template get<Value>();
    } catch (const nlohmann::json::exception&) {
      fail("\"{}\" has the wrong type in the model's config.json", name);
    }
  }

  int number(const char* name, int least, int most, std::optional<double> otherwise = {}) const;

 private:
  nlohmann::json json_;
};

Activation activation_named(const std::string& name);

struct Family {
  std::string model_type;  // as config.json has it
  std::string title;       // as messages have it
  Config (*read_config)(const ConfigFields& fields);
  std::vector<std::vector<std::string>> tokenizer_files;  // of each list, the first that exists
  std::vector<std::string> optional_tokenizer_files;
  // Defaults for the fields of a Profile, in JSON. A model's regard.json overrides them.
  std::string profile_settings;
};

const std::vector<Family>& families();

}  // namespace regard
