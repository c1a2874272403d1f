#include "store/model_name.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "store/cache.h"
#include "store/untrusted.h"

namespace regard {
namespace {

// The last step of the path is there for people to read, and the digest to tell paths apart.
fs::path derived_folder_of_local(const fs::path& real) {
  const std::string label = real.filename().string().substr(0, 40);
  return derived_folder() / fmt::format("{}{}-{}", kLocalPrefix,
                                        is_plain_name(label) ? label : "model",
                                        digest(real.native()));
}

bool is_json_name(const fs::path& path) {
  return std::ranges::equal(path.extension().string(), std::string_view(".json"),
                            [](unsigned char a, char b) { return std::tolower(a) == b; });
}

}  // namespace

ModelName name_of(const NamedModel& model) {
  const bool on_hub = !model.repository.empty();
  return {model, {}, derived_folder() / (on_hub ? folder_name_of(model.repository) : model.name)};
}

ModelName resolve_model_name(const std::string& name) {
  if (const NamedModel* model = find_in_catalogue(name)) return name_of(*model);
  std::error_code absent;
  if (const fs::path real = fs::canonical(name, absent); !absent) {
    return {{name}, name, derived_folder_of_local(real)};
  }
  if (const auto model = hub_model_named(name); model && !is_json_name(name)) {
    return name_of(*model);
  }
  if (name.find('/') != std::string::npos || is_json_name(name)) {
    fail("cannot read the model {}: {}; check the path", name, absent.message());
  }
  std::string names;
  for (const NamedModel& model : catalogue()) names += model.name + ", ";
  fail("no model is named '{}'; choose {}ORG/REPO, a folder or FILE.json", name, names);
}

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(text));
}

}  // namespace regard
