// Characters and words of UTF-8 text. ICU is slow beside a comparison, so ASCII is handled here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "regard/range.h"

namespace regard {

// Stands where a literal was, while the text around it is worked on.
inline constexpr char32_t kMarkerCode = 0xFFFC;
inline constexpr std::string_view kMarker = "\uFFFC";

// Where a word may be broken at the end of a line: a soft hyphen, a space of no width.
inline constexpr std::u32string_view kInvisibleBreaks = U"\u00AD\u200B\u2060";

// One character and its bytes. Outside the text it is 0 and empty; a stray byte is U+FFFD.
struct CodePoint {
  char32_t code = 0;
  std::size_t begin = 0;
  std::size_t end = 0;

  explicit operator bool() const { return begin != end; }
  Range range() const { return {begin, end}; }
  bool among(std::u32string_view codes) const { return codes.find(code) != codes.npos; }

  bool letter() const;  // or an accent on one
  bool digit() const { return code >= '0' && code <= '9'; }
  bool alphanumeric() const { return digit() || letter(); }
  bool upper() const;
  bool lower() const;
  bool cased() const { return upper() || lower(); }  // not so in Chinese or Arabic
  bool space() const;
  bool punctuation() const;
  bool pictograph() const;  // an emoji, or a part of one
  bool wide() const;        // drawn in two columns
  // A letter or a mark of a script that writes no spaces between words, as Chinese and Thai do.
  bool unspaced() const;
  bool unspaced_letter() const { return unspaced() && letter(); }
  bool spaced_alphanumeric() const { return alphanumeric() && !unspaced(); }
};

CodePoint code_point_at(std::string_view text, std::size_t position);
CodePoint code_point_before(std::string_view text, std::size_t position);
// `position` itself, or the end of the character that it would cut in two.
std::size_t character_boundary(std::string_view text, std::size_t position);
std::size_t count_characters(std::string_view text);
// As many, but with two for each that is drawn twice as wide, as Chinese is.
std::size_t count_columns(std::string_view text);
void append_character(std::string& text, char32_t character);

// Where the run of characters that pass `test`, going right or left from `position`, ends.
std::size_t skip_forward(std::string_view text, std::size_t position, auto&& test) {
  for (CodePoint c; (c = code_point_at(text, position)) && test(c);) position = c.end;
  return position;
}
std::size_t skip_back(std::string_view text, std::size_t position, auto&& test) {
  for (CodePoint c; (c = code_point_before(text, position)) && test(c);) position = c.begin;
  return position;
}
bool any_code_point(std::string_view text, const auto& test) {
  return skip_forward(text, 0, [&](CodePoint c) { return !test(c); }) < text.size();
}

std::size_t after_spaces(std::string_view text, std::size_t position);
std::size_t before_spaces(std::string_view text, std::size_t position);
Range without_spaces(std::string_view text, Range range);

// The letters and digits that start, or end, at `position`. In a script without spaces, they are
// one word of ICU's dictionary.
Range word_at(std::string_view text, std::size_t position);
Range word_before(std::string_view text, std::size_t position);
// The same, past any spaces before `position`.
Range previous_word(std::string_view text, std::size_t position);
// The letters and digits that start at `position`, in whatever scripts.
Range run_at(std::string_view text, std::size_t position);
// Every word_at(): "don't" is two.
std::vector<Range> words_of(std::string_view text);
// Where `word` occurs, other than as a part of a longer word.
std::vector<Range> whole_occurrences(std::string_view text, std::string_view word);

bool only_ascii(std::string_view text);
bool has_letter(std::string_view text);
bool has_upper(std::string_view text);
bool has_lower(std::string_view text);
bool ends_with_letter(std::string_view text);
// Whether the first letter or digit is a small letter.
bool starts_in_lower_case(std::string_view text);
std::string lower_cased(std::string_view text);
std::string upper_cased(std::string_view text);
std::string capitalised(std::string_view text);  // the first character only

}  // namespace regard
