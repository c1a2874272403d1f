// A model as its makers published it, whichever kind of file it came from.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "model/tensors/tensor.h"
#include "regard/reporter.h"

namespace regard {

// The contents of the files that say how text becomes tokens, by name.
using TokenizerFiles = std::map<std::string, std::string>;

struct Checkpoint {
  std::string config;  // the text of config.json
  TokenizerFiles tokenizer;
  Tensors tensors;  // under Transformers' names
};

inline constexpr const char* kConfigFile = "config.json";
inline constexpr const char* kSettingsFile = "regard.json";  // a model's languages and prompts

// The same files, with spiece.model and added_tokens.json in place of any tokenizer.json.
TokenizerFiles as_sentencepiece_files(TokenizerFiles files);

// A folder, or a repository on the hub.
struct FileSource {
  std::string label;
  std::function<bool(const std::string& name)> has;
  std::function<std::string(const std::string& name)> read_description;  // a config or an index
};

// The names of the files that make up a Transformers checkpoint, in a folder or on the hub.
struct CheckpointFiles {
  std::vector<std::string> tokenizer;
  std::string index;  // lists the shards; empty when the weights are one file
  std::vector<std::string> weights;
  std::string missing;  // the first needed file that is not there; empty when all are

  std::vector<std::string> all() const;  // the weights last
};

// An Error for an architecture that regard does not run.
CheckpointFiles find_checkpoint_files(const FileSource& source);

CheckpointFiles checkpoint_files_in(const fs::path& folder);
// `advice` ends the error for damaged weights.
Checkpoint read_checkpoint_folder(const fs::path& folder, const CheckpointFiles& files,
                                  std::string_view advice);

std::string read_within(const fs::path& path, std::size_t limit);
// Adds the tensors of one .safetensors or .bin file.
void read_weights_into(Tensors& all, const fs::path& path, std::string_view advice);

// A whole checkpoint as one JSON file of plain numbers. docs/json-weights.md is the format.
inline constexpr std::string_view kJsonWeightsFormat = "regard-weights";
inline constexpr int kJsonWeightsVersion = 1;

// All three stream: they build no JSON tree, and hold little more than the tensors.
Checkpoint parse_json_weights(std::string_view text);
Checkpoint read_json_weights(const fs::path& path);
void write_json_weights(const Checkpoint& checkpoint, const fs::path& path, Reporter& reporter);

}  // namespace regard
