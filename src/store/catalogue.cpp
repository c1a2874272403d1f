#include "store/catalogue.h"

#include "base/embedded.h"
#include "store/untrusted.h"

namespace regard {

std::uint64_t Revision::size() const {
  std::uint64_t total = 0;
  for (const HubFile& file : files) total += file.size;
  return total;
}

const std::vector<NamedModel>& catalogue() {
  static const std::vector<NamedModel> all = [] {
    const Json json = Json::parse(store_files().find("models/catalogue.json")->content);
    std::vector<NamedModel> models;
    for (const Json& entry : json["models"]) {
      NamedModel& model = models.emplace_back(NamedModel{
          entry["name"], entry["description"], entry.value("repository", ""),
          entry.value("built_in", ""), entry.value("smaller", ""), entry.value("base", ""),
          entry.value("adapter", ""), entry.value("drafts_for_family", "")});
      if (!entry.contains("revision")) continue;
      model.pinned = Revision{entry["revision"], {}};
      for (const Json& file : entry["files"]) {
        model.pinned->files.push_back({file["name"], file["size"], file["sha256"]});
      }
    }
    return models;
  }();
  return all;
}

const NamedModel* find_in_catalogue(std::string_view name) {
  for (const NamedModel& model : catalogue()) {
    if (!name.empty() && (model.name == name || model.repository == name)) return &model;
  }
  return nullptr;
}

const NamedModel& base_of(const NamedModel& model) {
  return model.base.empty() ? model : *find_in_catalogue(model.base);
}

std::optional<NamedModel> hub_model_named(const std::string& name) {
  const std::string opus_owner = "Helsinki-NLP/";
  const bool is_opus = name.starts_with("opus-mt-") || name.starts_with(opus_owner + "opus-mt-");
  const std::string repository = name.starts_with("opus-mt-") ? opus_owner + name : name;
  const std::size_t slash = repository.find('/');
  // The hub forbids "--" in names, which lets the caches write ORG--REPO.
  if (slash == std::string::npos || !is_plain_name(repository.substr(0, slash)) ||
      !is_plain_name(repository.substr(slash + 1)) || repository.find("--") != std::string::npos) {
    return std::nullopt;
  }
  return NamedModel{.name = is_opus ? repository.substr(slash + 1) : name,
                    .repository = repository};
}

}  // namespace regard
