// A file as segments of text, and back. A format knows nothing of models.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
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
  std::vector<Edit> edits{};  // in order; none for a binary file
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

// A document is held in memory, so a larger one is refused.
constexpr std::size_t kMaxDocumentBytes = std::size_t{256} << 20;

inline void check_document_size(std::uint64_t bytes) {
  if (bytes <= kMaxDocumentBytes) return;
  fail("larger than the limit of {} MiB for a document; split it", kMaxDocumentBytes >> 20);
}

// How deep elements, blocks, values and messages may nest, so that no file can exhaust the stack.
constexpr std::size_t kMaxNesting = 512;

// `what` is the subject and verb of the message, as in "elements are".
inline void check_nesting(std::size_t depth, int line, std::string_view what) {
  if (depth > kMaxNesting) fail("line {}: {} nested more than {} deep", line, what, kMaxNesting);
}

// What a format provides. `content` is UTF-8 with no byte order mark, or a binary file's bytes.
// A fault is thrown as an Error whose message starts with its position, as in "line 3: ".
using Reader = std::unique_ptr<Document>(std::string content, const Languages& languages);

}  // namespace regard
