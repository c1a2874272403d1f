// A file as segments of text, and back. A format knows nothing of models.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "formats/site.h"
#include "regard/translation.h"

namespace regard {

struct Written {
  // A stretch of the file that was not simply copied, and what it became.
  struct Edit {
    Range source;
    Range output;
    std::vector<std::size_t> segments;  // that were written in it
  };

  std::string content;
  std::vector<Edit> edits{};                        // in order; none for a binary file
  std::vector<std::pair<int, Warning>> warnings{};  // each with its line in the source
  std::map<std::size_t, std::string> reworded{};    // segments that got other words than given
};

class Document {
 public:
  virtual ~Document() = default;
  virtual const std::vector<Source>& segments() const = 0;
  // The original bytes with one translation for each segment spliced in.
  virtual Written write_with_edits(std::span<const Translation> translations) const = 0;
  std::string write(std::span<const Translation> translations) const {
    return write_with_edits(translations).content;
  }
};

struct Languages {
  std::string from;
  std::string to;
};

// What a reader must know that is not in the file.
struct ReadSettings {
  Site site{};
  std::vector<std::string> columns{};  // of a table, by heading or letter; none: those with prose
  bool is_overlay =
      false;  // the output goes where Android falls back on the source for what it lacks
};

struct ReadOptions : ReadSettings {
  Languages languages;
};

// A document is held in memory. docs/limits.md gives what one at each of these limits takes.
constexpr std::size_t kMaxTextBytes = std::size_t{32} << 20;
constexpr std::size_t kMaxArchiveBytes = std::size_t{256} << 20;  // most of it is pictures
constexpr std::size_t kMaxSegmentBytes = std::size_t{256} << 10;
constexpr std::size_t kMaxSegments = 200'000;
constexpr std::size_t kMaxParts = 1'000'000;

inline void check_document_size(std::uint64_t bytes, std::size_t limit) {
  if (bytes > limit) fail("larger than the limit of {} MiB for a document; split it", limit >> 20);
}

// `what` are the parts of which a reader keeps a list, such as "lines".
inline void check_part_count(std::size_t count, std::string_view what,
                             std::size_t limit = kMaxParts) {
  if (count > limit) fail("it has more than the limit of {} {}; split it", limit, what);
}

// How deep elements, blocks, values and messages may nest, so that no file can exhaust the stack.
constexpr std::size_t kMaxNesting = 512;

// `what` is the subject and verb of the message, as in "elements are".
inline void check_nesting(std::size_t depth, int line, std::string_view what) {
  if (depth > kMaxNesting) fail("line {}: {} nested more than {} deep", line, what, kMaxNesting);
}

// What a format provides. `content` is UTF-8 with no byte order mark, or a binary file's bytes.
// A fault is thrown as an Error whose message starts with its position, as in "line 3: ".
using Reader = std::unique_ptr<Document>(std::string content, const ReadOptions& options);

}  // namespace regard
