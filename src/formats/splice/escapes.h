// Reading and writing the escapes that formats share: backslashes and character references.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/unicode.h"
#include "formats/splice/pieces.h"

namespace regard {

// How text is written in one kind of place, such as an HTML attribute or a JSON string.
struct Syntax {
  // Spells a word, which holds no white space, so that it cannot be read as markup.
  std::string (*escape)(std::string_view word);
  bool folds_space = false;    // any run of white space reads as one space
  std::size_t line_width = 0;  // lines wrap at this or the source's width, if wider; 0 for no limit
};

// For a place in which no character is syntax.
inline std::string unescaped(std::string_view word) { return std::string(word); }
// For a place that cannot hold control characters.
std::string without_controls(std::string_view word);
// `word` with each of `from` replaced by the text at the same index of `to`.
std::string replace_characters(std::string_view word, std::string_view from,
                               std::initializer_list<std::string_view> to);
// For HTML and XML.
std::string escape_markup(std::string_view word);
// For a place that has tags but no way to escape them: an invisible joiner after < spoils any tag.
std::string defuse_tags(std::string_view word);
// For the double-quoted strings of JSON, PO, YAML and TOML.
std::string escape_quoted(std::string_view text);

// Writes the characters that pass `test` as \u00e9, in UTF-16. Apple's files want a capital U.
std::string escape_characters(std::string_view text, const std::function<bool(CodePoint)>& test,
                              char letter = 'u');

struct Unescaped {
  std::string text;  // empty for an escape that stands for nothing known
  std::size_t end;
};

// The backslash escape, or else the plain byte, at `position` in such a string.
Unescaped read_quoted(std::string_view text, std::size_t position);

// The end of what may be a character reference, such as "&eacute;", that starts at `position`.
std::size_t skip_reference(std::string_view text, std::size_t position);
std::string decode_reference(std::string_view reference);
void add_text_with_references(Pieces& pieces, std::string_view file, Range text);

}  // namespace regard
