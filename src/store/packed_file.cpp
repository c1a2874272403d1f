#include "store/packed_file.h"

#include <unistd.h>
#include <xxhash.h>

#include <array>

#include "store/untrusted.h"

namespace regard {
namespace {

// The file is derived and stays on its machine, so numbers are in the machine's own byte order.
// The header is followed by the directory: for each blob a PackedEntry, then its name.
struct PackedHeader {
  std::array<char, 8> magic;
  std::uint64_t file_size;
  std::uint64_t directory_size;
  std::uint64_t directory_checksum;  // of the stamp too
  std::uint64_t blobs_checksum;
};

struct PackedEntry {
  std::uint64_t offset;  // from the first cache line after the directory
  std::uint64_t size;
  std::uint64_t name_size;
};

constexpr std::array<char, 8> kPackedMagic = {'r', 'e', 'g', 'a', 'r', 'd', '\0', '2'};

std::size_t to_cache_line(std::size_t size) { return (size + 63) / 64 * 64; }

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t before = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), before);
}

std::uint64_t checksum_of(const Blobs& blobs) {
  std::uint64_t checksum = 0;
  for (const auto& [name, blob] : blobs) checksum = checksum_of(blob.bytes, checksum);
  return checksum;
}

template <class Record>
std::string_view bytes_of_record(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

}  // namespace

void write_packed_file(const fs::path& path, std::string_view stamp, const Blobs& blobs) {
  std::string directory;
  std::size_t offset = 0;
  for (const auto& [name, blob] : blobs) {
    directory.append(bytes_of_record(PackedEntry{offset, blob.bytes.size(), name.size()}))
        .append(name);
    offset += to_cache_line(blob.bytes.size());
  }
  const PackedHeader header{kPackedMagic, to_cache_line(sizeof header + directory.size()) + offset,
                            directory.size(), checksum_of(directory, checksum_of(stamp)),
                            checksum_of(blobs)};
  AtomicFile file(path);
  const auto write_padded = [&](std::string_view bytes) {
    file.write(bytes);
    file.write(std::string(to_cache_line(bytes.size()) - bytes.size(), '\0'));
  };
  write_padded(std::string(bytes_of_record(header)) + directory);
  for (const auto& [name, blob] : blobs) write_padded(blob.bytes);
  file.commit();
}

std::optional<PackedFile> PackedFile::map(const fs::path& path, std::string_view stamp) {
  if (::access(path.c_str(), R_OK) != 0) return std::nullopt;
  const auto file = std::make_shared<const MappedFile>(path);
  std::string_view rest = file->bytes();
  if (rest.size() < sizeof(PackedHeader)) return std::nullopt;
  const auto header = take_field<PackedHeader>(rest);
  std::string_view directory = rest.substr(0, header.directory_size);
  if (header.magic != kPackedMagic || header.file_size != file->bytes().size() ||
      header.directory_checksum != checksum_of(directory, checksum_of(stamp))) {
    return std::nullopt;
  }
  const std::string_view data =
      file->bytes().substr(to_cache_line(sizeof header + directory.size()));
  Blobs blobs;
  while (!directory.empty()) {
    const auto [offset, size, name_size] = take_field<PackedEntry>(directory);
    blobs.emplace(take_bytes(directory, name_size), Blob{data.substr(offset, size), file});
  }
  return PackedFile{std::move(blobs), header.blobs_checksum};
}

bool PackedFile::is_intact() const { return checksum_of(blobs) == checksum; }

}  // namespace regard
