// The models that regard knows by name, from models/catalogue.json.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace regard {

struct HubFile {
  std::string name;
  std::uint64_t size = 0;
  std::string checksum;  // hexadecimal: SHA-256, or git's SHA-1 of a blob
};

// A repository's files at one commit.
struct Revision {
  std::string commit;
  std::vector<HubFile> files;

  std::uint64_t size() const;
};

struct NamedModel {
  std::string name;
  std::string description{};
  std::string repository{};          // ORG/REPO on the hub, or empty
  std::string built_in{};            // or an embedded file of JSON weights
  std::string smaller{};             // a model to mention before a large download
  std::string base{};                // or another model of the catalogue,
  std::string adapter{};             // and the embedded folder of an adapter for it
  std::string drafts_for_family{};   // a model_type, whose larger models it may draft for
  std::optional<Revision> pinned{};  // without one, the main branch at the time of download
  std::filesystem::path path{};      // the user's own folder or file; empty for any other model
};

const std::vector<NamedModel>& catalogue();

// By name or by repository; null when there is none.
const NamedModel* find_in_catalogue(std::string_view name);

// The one whose files are downloaded: its base, or else itself.
const NamedModel& base_of(const NamedModel& model);

// The model of any ORG/REPO, or of an opus-mt-* short name; none if `name` is neither.
std::optional<NamedModel> hub_model_named(const std::string& name);

}  // namespace regard
