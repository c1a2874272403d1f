// Translators that need no model, for testing the formats.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "formats/format.h"

namespace regard::fake {

// The translation that changes nothing.
inline Translation unchanged(const Source& source) {
  return {.text = source.text, .kept = source.keep, .spans = source.spans};
}

// Writes what is syntax in some format, among the source's own words, and shuffles the spans and
// kept parts. It always has a letter.
class Hostile {
 public:
  explicit Hostile(unsigned seed) : random_(seed) {}

  Translation operator()(const Source& source) {
    source_ = &source;
    result_ = {.text = "", .kept = source.keep, .spans = source.spans};
    // Children of the root come last. Kept parts follow the spans in this numbering.
    const std::size_t spans = source.spans.size();
    children_.assign(spans + 1, {});
    std::vector<std::size_t> open{spans};
    for (std::size_t i = 0; i < spans; ++i) {
      while (open.size() > 1 && !source.spans[open.back()].contains(source.spans[i]))
        open.pop_back();
      children_[open.back()].push_back(i);
      if (!source.spans[i].empty()) open.push_back(i);
    }
    for (std::size_t i = 0; i < source.keep.size(); ++i) {
      const std::size_t parent = pick(spans + 1);
      children_[parent == spans || source.spans[parent].empty() ? spans : parent].push_back(spans +
                                                                                            i);
    }
    write_inside(spans);
    return result_;
  }

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }

  void write_words() {
    static constexpr auto kSyntax = std::to_array<std::string_view>(
        {"*",    "**",     "_",   "__",     "`",       "```",  "~~",   "[",     "]",        "](x)",
         "![",   "[a]:",   "<",   ">",      "<b>",     "</p>", "<!--", "-->",   "<script>", "&",
         "&lt;", "&#65;",  "\\",  "\\n",    "\"",      "'",    "''",   "#",     "-",        "+",
         "1.",   "===",    "---", "|",      "$",       "{",    "}",    "{x}",   "%",        "%s",
         ":",    "!",      "(",   ")",      "\n",      "\n\n", "\r",   "\t",    "    ",     "é",
         "«",    "\u00A0", "l'",  "]]>",    "{\\an8}", "7)",   "NOTE", "msgid", "!!!",      ":::",
         "{{",   "}}",     "{%",  "import "});
    const std::string_view text = source_->text;
    for (std::size_t count = pick(5); count > 0; --count) {
      if (pick(2) == 0 || text.empty()) {
        result_.text += kSyntax[pick(kSyntax.size())];
      } else {
        const std::size_t begin = text.rfind(' ', pick(text.size())) + 1;
        result_.text += text.substr(begin, text.find(' ', begin) - begin);
      }
      if (pick(3) > 0) result_.text += ' ';
    }
  }

  void write_inside(std::size_t parent) {
    const std::size_t spans = source_->spans.size();
    std::ranges::shuffle(children_[parent], random_);
    write_words();
    if (parent == spans || pick(8) > 0) result_.text += pick(2) == 0 ? "mot " : "mot";
    for (const std::size_t child : children_[parent]) {
      const std::size_t begin = result_.text.size();
      if (child >= spans) {
        result_.text += source_->keep[child - spans].of(source_->text);
      } else if (!source_->spans[child].empty()) {
        write_inside(child);
      }
      (child >= spans ? result_.kept[child - spans] : result_.spans[child]) =
          Range{begin, result_.text.size()};
      write_words();
    }
  }

  std::mt19937 random_;
  const Source* source_ = nullptr;
  Translation result_;
  std::vector<std::vector<std::size_t>> children_;
};

template <class Translate>
std::string spliced(std::string_view format, std::string content, Translate translate,
                    const Languages& languages = {"en", "fr"}) {
  const auto document = format_named(format)->read(std::move(content), languages);
  std::vector<Translation> translations;
  for (const Source& segment : document->segments()) translations.push_back(translate(segment));
  return document->write(translations);
}

}  // namespace regard::fake
