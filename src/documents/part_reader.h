// An input as a series of parts that are each a Document: lines and plain text in many, so that
// memory stays flat, and every other format in one.
#pragma once

#include "documents/plan.h"
#include "documents/update/merge.h"

namespace regard {

struct Part {
  const FormattedInput* origin = nullptr;
  std::unique_ptr<Document> document;
  std::size_t lines_before = 0;  // a segment's line counts from here
  std::uint64_t bytes = 0;
  std::string_view byte_order_mark{};  // what goes before this part in a file

  const Merge* merge = nullptr;  // in place of a document, for an output that is merged

  const std::vector<Source>& segments() const {
    return merge ? merge->segments() : document->segments();
  }
  std::size_t line_of(const Source& segment) const { return lines_before + segment.line; }
};

struct WholeInput {
  std::string content;  // decoded, unless its format is binary
  std::string_view byte_order_mark{};
};

WholeInput read_whole(const FormattedInput& origin, const std::string& encoding);

// Its errors start with the input's name.
class PartReader {
 public:
  static constexpr std::size_t kMostLines = 2048;

  PartReader(const FormattedInput& origin, std::string encoding, Languages languages);

  // None at the end. From a pipe, a part of `lines` holds those that have arrived.
  std::optional<Part> next();
  // True if next() is sure not to wait for a pipe.
  bool next_has_arrived() const {
    return origin_.format->streaming == Streaming::by_line && lines_->has_line();
  }

 private:
  std::string read_paragraphs();
  Part whole_document();

  const FormattedInput& origin_;
  std::string encoding_;
  Languages languages_;
  std::optional<LineReader> lines_;
  bool document_read_ = false;
};

}  // namespace regard
