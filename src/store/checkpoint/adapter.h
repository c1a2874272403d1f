// A LoRA adapter as PEFT saves it: for some of a model's matrices W, two thin factors A and B that
// turn it into W + B A. docs/adapters.md says what is read.
#pragma once

#include "store/checkpoint/checkpoint.h"

namespace regard {

inline constexpr const char* kAdapterConfigFile = "adapter_config.json";

struct Adapter {
  std::string config;    // the text of adapter_config.json
  std::string settings;  // the text of regard.json, or an empty object
  Tensors tensors;       // under PEFT's names
};

// The names of an adapter's files, the weights last. An Error if one is missing.
std::vector<std::string> adapter_files_in(const fs::path& folder);
Adapter read_adapter_folder(const fs::path& folder);
// `folder` is one under models/.
Adapter built_in_adapter(const std::string& folder);

// The model that it was trained on, as a repository or a path; empty if it does not say.
std::string base_of_adapter(const fs::path& folder);

// An Error for an adapter that does not fit, or that is more than plain LoRA.
void merge_adapter(const Adapter& adapter, Checkpoint& checkpoint);

}  // namespace regard
