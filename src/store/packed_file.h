// The cache file of a packed model: a header, a directory, and the blobs, which are used in place.
#pragma once

#include <optional>

#include "base/files.h"
#include "model/int8/blobs.h"

namespace regard {

// `stamp` names the format's version and the blobs' source.
void write_packed_file(const fs::path& path, std::string_view stamp, const Blobs& blobs);

struct PackedFile {
  // Nothing if the file is missing, cut, damaged in its header, or has another stamp.
  static std::optional<PackedFile> map(const fs::path& path, std::string_view stamp);

  // Whether the blobs are as they were written. It reads every byte of them.
  bool is_intact() const;

  Blobs blobs;
  std::uint64_t checksum = 0;
};

}  // namespace regard
