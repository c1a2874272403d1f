#include "store/cache.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "base/environment.h"
#include "base/error.h"
#include "store/checkpoint/checkpoint.h"

namespace regard {
namespace {

constexpr std::string_view kRepositoryPrefix = "models--";

fs::path home_folder() {
  if (const auto home = environment("HOME")) return *home;
  if (const passwd* user = ::getpwuid(::getuid())) return user->pw_dir;
  fail("cannot find your home folder; set HOME");
}

// The folder that the variable names, or else `name` in `parent`. A leading ~ that no shell has
// expanded is the home folder, as it is for huggingface_hub.
fs::path folder_from(const char* variable, fs::path (*parent)(), const char* name) {
  const auto value = environment(variable);
  if (!value) return parent() / name;
  return value->starts_with("~/") ? home_folder() / value->substr(2) : fs::path(*value);
}

fs::path user_cache() { return folder_from("XDG_CACHE_HOME", home_folder, ".cache"); }

}  // namespace

fs::path cache_folder() { return folder_from("REGARD_CACHE", user_cache, "regard"); }
fs::path downloads_folder() { return cache_folder() / "downloads"; }
fs::path derived_folder() { return cache_folder() / "derived"; }
fs::path hugging_face_home() { return folder_from("HF_HOME", user_cache, "huggingface"); }

fs::path hugging_face_cache() {
  return folder_from(environment("HF_HUB_CACHE") ? "HF_HUB_CACHE" : "HUGGINGFACE_HUB_CACHE",
                     hugging_face_home, "hub");
}

std::string folder_name_of(const std::string& repository) {
  return std::string(repository)
      .replace(repository.find('/'), 1, "--")
      .insert(0, kRepositoryPrefix);
}

std::string repository_kept_in(std::string folder_name) {
  const std::size_t dashes = folder_name.find("--", kRepositoryPrefix.size());
  if (!folder_name.starts_with(kRepositoryPrefix) || dashes == std::string::npos) return "";
  return folder_name.replace(dashes, 2, "/").substr(kRepositoryPrefix.size());
}

CachedRepository::CachedRepository(const fs::path& cache, const std::string& repository)
    : folder_(cache / folder_name_of(repository)) {}

std::optional<fs::path> CachedRepository::find_complete(const NamedModel& model) const {
  if (model.pinned) {
    const fs::path folder = snapshot(model.pinned->commit);
    const auto whole = [&](const HubFile& file) { return has_size(folder / file.name, file.size); };
    if (std::ranges::all_of(model.pinned->files, whole)) return folder;
    return std::nullopt;
  }
  if (::access(main_reference().c_str(), R_OK) != 0) return std::nullopt;
  const std::string commit = read_file(main_reference()).substr(0, 40);
  if (is_hexadecimal(commit, 40) && checkpoint_files_in(snapshot(commit)).missing.empty()) {
    return snapshot(commit);
  }
  return std::nullopt;
}

bool is_hexadecimal(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == text.npos;
}

bool has_size(const fs::path& file, std::uint64_t size) {
  std::error_code error;
  return fs::file_size(file, error) == size && !error;
}

}  // namespace regard
