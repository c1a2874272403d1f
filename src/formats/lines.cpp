// The plainest format: each line is a segment, even a blank one, and nothing in it is markup.
#include "base/ascii.h"
#include "formats/document.h"

namespace regard {
namespace {

class LinesDocument final : public Document {
 public:
  explicit LinesDocument(std::string_view rest) {
    while (!rest.empty()) {
      const std::size_t feed = rest.find('\n');
      const std::string_view line = feed == rest.npos ? rest : rest.substr(0, feed + 1);
      ends_.emplace_back(line.ends_with("\r\n") ? "\r\n" : line.ends_with('\n') ? "\n" : "");
      segments_.push_back({.text = std::string(line, 0, line.size() - ends_.back().size()),
                           .line = static_cast<int>(ends_.size())});
      rest.remove_prefix(line.size());
    }
  }

  const std::vector<Source>& segments() const override { return segments_; }

  Written write_with_edits(std::span<const Translation> translations) const override {
    Written written;
    for (std::size_t i = 0, position = 0; i < ends_.size(); ++i) {
      const std::string& text = segments_[i].text;
      const Range source = Range{0, text.size()}.shifted(position);
      const Range output = Range{0, translations[i].text.size()}.shifted(written.content.size());
      if (skip_over(text, 0, kWhiteSpace) < text.size())
        written.edits.push_back({source, output, {i}});
      (written.content += translations[i].text) += ends_[i];
      position = source.end + ends_[i].size();
    }
    return written;
  }

 private:
  std::vector<Source> segments_;
  std::vector<std::string_view> ends_;
};

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): every Reader has this signature
std::unique_ptr<Document> read_lines(std::string content, const ReadOptions& /*options*/) {
  return std::make_unique<LinesDocument>(content);
}

}  // namespace regard
