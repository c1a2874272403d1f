#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace regard {

// Paths are relative to the folder, in order of their bytes. Hidden ones are left out.
struct FolderContents {
  std::vector<fs::path> folders;
  std::vector<fs::path> files;
  std::vector<fs::path> skipped;  // links to folders, pipes, sockets and devices
  std::vector<std::string> faults;
};

// Does not enter `excluded`.
FolderContents walk_folder(const fs::path& folder, const fs::path& excluded);

// A shell pattern, in any case. One with no slash is matched against the file's name alone.
bool matches_pattern(const fs::path& relative, const std::string& pattern);

}  // namespace regard
