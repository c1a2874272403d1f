#include "formats/xml/zip_archive.h"

#include <zip.h>

#include <cstdlib>
#include <tuple>

#include "base/error.h"
#include "formats/document.h"

namespace regard {
namespace {

// libzip must own the bytes: when it rewrites only an archive's end, it frees them in any case.
zip_source_t* source_with_copy_of(std::string_view bytes) {
  void* copy = std::malloc(bytes.size() + 1);
  if (copy == nullptr) throw std::bad_alloc();
  bytes.copy(static_cast<char*>(copy), bytes.size());
  return zip_source_buffer_create(copy, bytes.size(), /*freep=*/1, nullptr);
}

}  // namespace

ZipArchive::ZipArchive(std::string_view bytes)
    : source_(source_with_copy_of(bytes), zip_source_free),
      archive_(zip_open_from_source(source_.get(), 0, nullptr), zip_discard) {
  if (!archive_) fail("not a zip archive, or one that is cut short");
  zip_source_keep(source_.get());  // the archive now frees it too
  if (static_cast<std::size_t>(zip_get_num_entries(archive_.get(), 0)) > kMaxEntries) {
    fail("the archive has more than the limit of {} entries", kMaxEntries);
  }
}

std::vector<std::string> ZipArchive::names() const {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    if (const char* name = zip_get_name(archive_.get(), i, 0)) names.emplace_back(name);
  }
  return names;
}

std::string ZipArchive::read(const std::string& name) {
  zip_stat_t entry;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(archive_.get(), name.c_str(), 0), zip_fclose);
  if (!file || zip_stat(archive_.get(), name.c_str(), 0, &entry) != 0) {
    fail("{}: {}", name, zip_strerror(archive_.get()));
  }
  if (entry.size > kMaxTextBytes - bytes_read_) {
    fail("{}: the text unpacks to more than the limit of {} MiB", name, kMaxTextBytes >> 20);
  }
  bytes_read_ += entry.size;
  // Reading on to the end checks the sum, and finds an entry that is larger than it says.
  std::string content(entry.size, '\0');
  char extra = 0;
  if (zip_fread(file.get(), content.data(), content.size()) != std::ssize(content) ||
      zip_fread(file.get(), &extra, 1) != 0) {
    fail("{}: the entry is damaged", name);
  }
  return content;
}

std::string ZipArchive::with_replaced(const std::map<std::string, std::string>& entries) && {
  const auto check = [&](bool done) {
    if (!done) fail("cannot write the archive: {}", zip_strerror(archive_.get()));
  };
  constexpr int kUsualDeflateLevel = 6;  // libzip's default, 9, is several times slower
  for (const auto& [name, content] : entries) {
    zip_stat_t entry;
    check(zip_stat(archive_.get(), name.c_str(), 0, &entry) == 0);
    zip_source_t* source = zip_source_buffer(archive_.get(), content.data(), content.size(), 0);
    const bool replaced = zip_file_replace(archive_.get(), entry.index, source, 0) == 0;
    if (!replaced) zip_source_free(source);
    // With the old date, the same input gives the same bytes.
    check(replaced && zip_file_set_mtime(archive_.get(), entry.index, entry.mtime, 0) == 0 &&
          zip_set_file_compression(archive_.get(), entry.index, ZIP_CM_DEFLATE,
                                   kUsualDeflateLevel) == 0);
  }
  check(zip_close(archive_.get()) == 0);
  std::ignore = archive_.release();

  zip_stat_t whole;
  if (zip_source_stat(source_.get(), &whole) != 0 || zip_source_open(source_.get()) != 0) {
    fail("cannot write the archive");
  }
  std::string bytes(whole.size, '\0');
  zip_source_read(source_.get(), bytes.data(), bytes.size());
  zip_source_close(source_.get());
  return bytes;
}

}  // namespace regard
