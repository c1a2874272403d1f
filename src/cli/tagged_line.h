// A line with inline XML or HTML tags, as translation memories hold them.
#pragma once

#include <string>
#include <vector>

#include "align/alignment.h"

namespace regard {

class TaggedLine {
 public:
  // A tag without a partner encloses nothing. Character references stay as they are.
  explicit TaggedLine(std::string_view line);

  const std::string& text() const { return text_; }  // without the tags
  // The translation of text(), with each tag round the words that its own words became.
  std::string tagged_translation(const Alignment& alignment) const;

 private:
  struct Element {
    std::string start_tag;
    std::string end_tag;
  };

  std::string text_;
  std::vector<Element> elements_;
  std::vector<Range> spans_;  // one for each element
};

}  // namespace regard
