// Every format with markup is written in one way: the file's own bytes are copied, with edits
// spliced in. A translated segment is one kind of edit, and an updated language code is another.
#pragma once

#include <functional>

#include "formats/document.h"
#include "formats/splice/skeleton.h"

namespace regard {

class Splice;

// A format's reader adds segments and other edits to one of these. An edit may lie inside another's
// markup, as a picture's description does inside a sentence.
class SplicedDocument : public Document {
 public:
  explicit SplicedDocument(std::string content);
  SplicedDocument(const SplicedDocument&) = delete;
  SplicedDocument& operator=(const SplicedDocument&) = delete;

  const std::vector<Source>& segments() const override { return segments_; }
  Written write_with_edits(std::span<const Translation> translations) const override;

  // The file, then whatever was appended. A view of it lasts only until the next append().
  std::string_view bytes() const { return bytes_; }
  Range file() const { return {0, file_size_}; }
  const Skeleton& skeleton(std::size_t segment) const { return skeletons_[segment]; }
  virtual int line_at(std::size_t offset) const;

  // Adds bytes to read that the file does not hold as such: an unpacked or an unescaped text. They
  // are written only by an edit that renders them.
  Range append(std::string_view text);
  // Makes segments of the pieces, and empties them. `line` is for messages; by default it is
  // counted in the file.
  void add_segments(Pieces& pieces, const Syntax& syntax, int line = 0);
  // `write` writes what takes the place of `bytes`, which are not empty.
  void add_edit(Range bytes, std::function<void(Splice&)> write);
  void replace(Range bytes, std::string text);
  void prepend(std::string text) { preamble_ = std::move(text); }
  // If translation changes `bytes`, the result goes through `repair`, which may quote it, say. The
  // byte before them must belong to no segment.
  void repair_if_changed(Range bytes, std::string (*repair)(std::string_view text));

  // Adds a segment, but not the edit that writes it. Returns its index.
  std::size_t extract_segment(std::vector<Piece> run, const Syntax& syntax, int line);

 private:
  friend class Splice;

  struct OuterFirst {
    bool operator()(Range a, Range b) const {
      return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
    }
  };

  std::string preamble_;
  std::string bytes_;
  std::size_t file_size_;
  std::vector<Range> lines_;
  std::vector<Source> segments_;
  std::vector<Skeleton> skeletons_;
  std::size_t markup_count_ = 0;
  std::map<Range, std::function<void(Splice&)>, OuterFirst> edits_;
};

// Writes a document once, with one set of translations.
class Splice {
 public:
  Splice(const SplicedDocument& document, std::span<const Translation> translations);
  virtual ~Splice() = default;

  // Writes the document's bytes with the edits inside them applied.
  void copy(Range bytes);
  // The same, but returns the text in place of adding it to the output.
  std::string render(Range bytes);
  void write(std::string_view text) { output_ += text; }
  const std::string& output() const { return output_; }
  Written written() const { return {output_, outermost_}; }

  // A segment's translation, merged with its markup.
  std::vector<OutputPart> parts_of(std::size_t segment);
  virtual void write_segment(std::size_t segment);
  void write_part(const OutputPart& part, const Syntax& syntax);
  // A word, a space or a line end as it is to be written.
  std::string spell(const OutputPart& part, const Syntax& syntax) const;

 private:
  const SplicedDocument& document_;
  std::span<const Translation> translations_;
  std::string_view line_end_;
  std::string output_;
  std::vector<Written::Edit> outermost_;
  int depth_ = 0;  // of the edit that is being written
};

}  // namespace regard
