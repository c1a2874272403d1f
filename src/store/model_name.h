// What a name after -m refers to. Touches no network.
#pragma once

#include <string>

#include "base/files.h"
#include "store/catalogue.h"

namespace regard {

struct ModelName {
  NamedModel model;
  fs::path path;  // the user's own folder or file; empty for any other model
  fs::path derived_folder;
};

inline constexpr std::string_view kLocalPrefix = "local-";  // of a `path`'s derived folder

ModelName name_of(const NamedModel& model);

// Tries the catalogue, then the file system, then the forms of a hub name.
ModelName resolve_model_name(const std::string& name);

// A short label for a text, to tell one from another.
std::string digest(std::string_view text);

}  // namespace regard
