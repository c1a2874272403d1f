// Where models are kept: regard's own cache, and Hugging Face's, which regard only reads.
// Both hold models--ORG--REPO/snapshots/COMMIT/FILE, with the main branch's commit in refs/main.
#pragma once

#include <optional>

#include "base/files.h"
#include "store/catalogue.h"

namespace regard {

fs::path cache_folder();
fs::path hugging_face_home();

fs::path downloads_folder();
fs::path derived_folder();  // holds a folder for what is made from each model
fs::path hugging_face_cache();

// models--ORG--REPO, and back; any other folder holds the repository "".
std::string folder_name_of(const std::string& repository);
std::string repository_kept_in(std::string folder_name);

// One repository's folder, in either cache.
class CachedRepository {
 public:
  CachedRepository(const fs::path& cache, const std::string& repository);

  const fs::path& folder() const { return folder_; }
  fs::path main_reference() const { return folder_ / "refs" / "main"; }
  fs::path snapshot(const std::string& commit) const { return folder_ / "snapshots" / commit; }

  // The model's snapshot, if all its files are there.
  std::optional<fs::path> find_complete(const NamedModel& model) const;

 private:
  fs::path folder_;
};

bool is_hexadecimal(std::string_view text, std::size_t digits);
bool has_size(const fs::path& file, std::uint64_t size);

}  // namespace regard
