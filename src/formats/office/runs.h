// Office programs do not nest their formatting. A paragraph is a row of runs (<w:r>), each with its
// own formatting and its own text elements (<w:t>). The commonest formatting counts as plain, any
// other as a span, and each translated word is written back into a run of the right kind.
#pragma once

#include "formats/splice/splicer.h"
#include "formats/xml/xml_tree.h"

namespace regard {

// The runs and text elements of one paragraph, in order.
struct ParagraphRuns {
  struct Tags {
    Range open;  // a run's includes its properties
    Range close;
  };
  struct Text : Tags {
    bool keeps_space;  // it has xml:space="preserve"
  };
  // A text element that translated words may go in. An empty mark among the pieces shows its start.
  struct Slot {
    std::size_t offset;
    bool is_plain;  // it has the formatting of most of the segment
  };

  std::vector<Tags> runs;
  std::vector<Text> texts;
  std::vector<Slot> slots;
  bool has_one_text_in_a_run = false;  // all but Word insist on that

  // `bytes` with the tags that they touch from inside, so that the writer can choose other tags.
  Range with_tags(Range bytes) const;
};

// Each dialect's reader goes through a paragraph's bytes in order, and says what they are.
class RunsReader {
 public:
  // Makes segments of what was read. `line` is for messages; by default the document says.
  void add_to(SplicedDocument& document, int line = 0) &&;

 protected:
  // A piece, or the whole of a text element.
  struct Item {
    Piece piece;
    bool is_text = false;
    std::string format{};
    bool is_contained = false;  // in a link, say, so that its formatting is not the paragraph's
  };

  RunsReader(std::string_view file, const XmlElement& paragraph)
      : file_(file), position_(paragraph.start_tag.end) {}

  // Takes every byte since the last piece, so that white space between elements is not lost.
  Range take(std::size_t end) { return {std::exchange(position_, end), end}; }
  void add(Role role, std::size_t end, std::string text = {}) {
    items_.push_back({{role, take(end), std::move(text)}});
  }
  // `end` is that of the element around the text, if there is one.
  void add_text(Range text, std::size_t end, std::string format, bool is_contained,
                bool keeps_space);

  std::string_view file_;
  std::size_t position_;
  std::vector<Item> items_;
  ParagraphRuns paragraph_;
  bool shows_line_ends_ = false;  // as a spreadsheet's cell does

 private:
  static std::string commonest_format(std::span<const Item> items);
  static std::size_t end_of_format(std::span<const Item> items);
  void add_pieces(std::span<const Item> items, Pieces& pieces);
  void add_words(Range bytes, Pieces& pieces) const;
};

extern const Syntax kRunText;

// Writes a segment of the paragraph, opening the right run around each stretch of text.
void write_runs(Splice& splice, std::string_view file, const ParagraphRuns& paragraph,
                const Skeleton& skeleton, std::span<const OutputPart> parts);

}  // namespace regard
