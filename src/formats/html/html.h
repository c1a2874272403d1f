// HTML, as a page or as fragments inside Markdown.
//
// It is read as tokens in source order, with no tree: a tree builder moves, clones and invents
// nodes in an untidy page, and a splice needs each byte where it stands.
#pragma once

#include "formats/html/tags.h"
#include "formats/splice/splicer.h"

namespace regard {

extern const Syntax kHtmlText;

class HtmlReader {
 public:
  // `text` has the offsets of the document's bytes. Its words go to `pieces`, and to the document
  // as segments whenever a block ends.
  HtmlReader(SplicedDocument& document, std::string_view text, const Languages& languages,
             Pieces& pieces)
      : document_(document), text_(text), languages_(languages), pieces_(pieces) {}

  void set_syntax(const Syntax& syntax) { syntax_ = &syntax; }
  // From now on, a tag whose name has a capital is a JSX component.
  void expect_components() { has_components_ = true; }
  void read(Range bytes);
  // Ends the segment, and the inline elements that were left open in it.
  void end_block();
  // False inside code, or under translate="no".
  bool is_translating() const { return elements_.empty() || elements_.back().translates; }

 private:
  struct Element {
    std::string name;
    std::size_t begin;
    bool translates;
    int segments_ended;  // when it began
  };

  std::size_t read_markup(std::string_view text, std::size_t position);
  void read_text(Range bytes);
  std::size_t read_raw_text(std::string_view text, const Tag& tag);
  void read_start_tag(const Tag& tag);
  void read_end_tag(const Tag& tag);
  void close_implied_by(const Tag& tag);
  bool should_translate(const Tag& tag) const;
  void translate_attributes(const Tag& tag);
  void translate_attribute(const Attribute& attribute);
  void update_declarations(const Tag& tag, bool is_translated);
  void declare_utf8(Range markup);
  std::string value_of(const Tag& tag, std::string_view attribute) const;
  void end_segment();

  SplicedDocument& document_;
  std::string_view text_;
  const Languages& languages_;
  Pieces& pieces_;
  const Syntax* syntax_ = &kHtmlText;
  std::vector<Element>
      elements_;  // the open blocks, and inline elements in or around untranslated text
  int segments_ended_ = 0;
  bool has_components_ = false;
};

}  // namespace regard
