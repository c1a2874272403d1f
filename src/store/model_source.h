// From what a user writes after -m to a model's files.
#pragma once

#include <functional>
#include <string>

#include "base/files.h"
#include "regard/reporter.h"
#include "store/catalogue.h"
#include "store/checkpoint/checkpoint.h"

namespace regard {

struct ModelSource {
  std::string name;         // as shown to the user
  fs::path derived_folder;  // under the cache, for what is made from this model; may not exist yet
  std::string fingerprint;  // changes whenever the files do; found without reading them
  std::function<Checkpoint()> read;
};

// `name` is a catalogue name, ORG/REPO, a folder or FILE.json. `adapter` is a folder, or empty; it
// takes the place of the model's own adapter. Downloads what is missing.
ModelSource find_model(const std::string& name, const fs::path& adapter, Reporter& reporter);

// A model of the hub, if all its files are in either cache. Uses no network.
std::optional<ModelSource> find_downloaded_model(const NamedModel& model);

// The name of the model that the adapter was trained on. An Error if it names none that is known.
std::string model_for_adapter(const fs::path& adapter);

// Tries the catalogue, then the file system, then the forms of a hub name. Uses no network.
NamedModel resolve_model_name(const std::string& name);

inline constexpr std::string_view kLocalPrefix = "local-";  // of a `path`'s derived folder
// With an adapter, it lies in the base's folder, and goes when the base is removed.
fs::path derived_folder_of(const NamedModel& model, const fs::path& adapter = {});

}  // namespace regard
