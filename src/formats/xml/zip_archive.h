// A zip file in memory.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

struct zip;
struct zip_source;

namespace regard {

class ZipArchive {
 public:
  static constexpr std::size_t kMaxEntries = 20'000;

  explicit ZipArchive(std::string_view bytes);

  std::vector<std::string> names() const;
  // Before inflating an entry, checks that the total read stays within kMaxTextBytes.
  std::string read(const std::string& name);
  // The archive with these entries replaced. The others are copied as they are, still compressed.
  std::string with_replaced(const std::map<std::string, std::string>& entries) &&;

 private:
  std::unique_ptr<zip_source, void (*)(zip_source*)> source_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::size_t bytes_read_ = 0;
};

}  // namespace regard
