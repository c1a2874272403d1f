// Files of the repository that the build compiles in, so that the program needs none beside it.
#pragma once

#include <string_view>
#include <vector>

namespace regard {

struct EmbeddedFile {
  std::string_view path;  // from the repository's root
  std::string_view content;
  std::string_view hash;
};

struct EmbeddedFiles {
  std::vector<EmbeddedFile> all;

  const EmbeddedFile* find(std::string_view path) const {
    for (const EmbeddedFile& file : all) {
      if (file.path == path) return &file;
    }
    return nullptr;
  }
};

const EmbeddedFiles& store_files();   // models/
const EmbeddedFiles& text_files();    // data/languages/
const EmbeddedFiles& server_files();  // src/server/page/
const EmbeddedFiles& views_files();   // src/views/explorer/

}  // namespace regard
