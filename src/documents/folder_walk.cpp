#include "documents/folder_walk.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

namespace regard {
namespace {

void walk_into(const fs::path& root, const fs::path& relative, const fs::path& excluded,
               FolderContents& contents) {
  std::error_code error;
  const auto note_fault = [&](const fs::path& path) {
    contents.faults.push_back(fmt::format("cannot read {}: {}", path.string(), error.message()));
  };
  std::vector<fs::path> entries(fs::directory_iterator(root / relative, error), {});
  if (error) note_fault(root / relative);
  std::ranges::sort(entries);

  for (const fs::path& entry : entries) {
    if (entry.filename().native().starts_with('.')) continue;
    const fs::path name = relative / entry.filename();
    const fs::file_status status = fs::status(entry, error);
    if (error) {
      note_fault(entry);
    } else if (fs::is_regular_file(status)) {
      contents.files.push_back(name);
    } else if (!fs::is_directory(status) || fs::is_symlink(entry)) {
      contents.skipped.push_back(name);
    } else if (!fs::equivalent(entry, excluded, error)) {
      contents.folders.push_back(name);
      walk_into(root, name, excluded, contents);
    }
  }
}

}  // namespace

FolderContents walk_folder(const fs::path& folder, const fs::path& excluded) {
  FolderContents contents;
  walk_into(folder, {}, excluded, contents);
  return contents;
}

bool matches_pattern(const fs::path& relative, const std::string& pattern) {
  const fs::path subject = pattern.find('/') == std::string::npos ? relative.filename() : relative;
  if (::fnmatch(pattern.c_str(), subject.c_str(), FNM_CASEFOLD) == 0) return true;
  // A star already crosses folders; "**/" also stands for no folder at all.
  const std::size_t any_depth = pattern.find("**/");
  return any_depth != std::string::npos &&
         matches_pattern(relative, std::string(pattern).erase(any_depth, 3));
}

}  // namespace regard
