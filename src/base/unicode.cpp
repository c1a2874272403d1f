#include "base/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/ascii.h"
#include "base/breaks.h"

namespace regard {
namespace {

constexpr char32_t kAsciiEnd = 0x80;

bool in_category(char32_t code, std::uint32_t mask) {
  return (U_GET_GC_MASK(static_cast<UChar32>(code)) & mask) != 0;
}

// Letters of a script without spaces, as many as it takes to tell where a word ends.
auto within_reach() {
  constexpr int kReach = 16;
  return [count = 0](CodePoint c) mutable { return c.unspaced_letter() && count++ < kReach; };
}

std::string in_case(std::string_view text, bool upper) {
  std::string mapped;
  icu::StringByteSink sink(&mapped);
  UErrorCode status = U_ZERO_ERROR;
  const icu::StringPiece piece(text.data(), static_cast<int>(text.size()));
  if (upper) {
    icu::CaseMap::utf8ToUpper("", 0, piece, sink, nullptr, status);
  } else {
    icu::CaseMap::utf8ToLower("", 0, piece, sink, nullptr, status);
  }
  return mapped;
}

}  // namespace

bool CodePoint::letter() const {
  if (code < kAsciiEnd) return upper() || lower();
  return in_category(code, U_GC_L_MASK | U_GC_M_MASK) && !pictograph();
}

bool CodePoint::upper() const {
  return code < kAsciiEnd ? code >= 'A' && code <= 'Z' : in_category(code, U_GC_LU_MASK);
}

bool CodePoint::lower() const {
  return code < kAsciiEnd ? code >= 'a' && code <= 'z' : in_category(code, U_GC_LL_MASK);
}

bool CodePoint::space() const {
  if (code < kAsciiEnd) return code == ' ' || (code >= '\t' && code <= '\r');
  return u_isUWhiteSpace(static_cast<UChar32>(code));
}

bool CodePoint::punctuation() const { return in_category(code, U_GC_P_MASK); }

bool CodePoint::pictograph() const {
  if (code < 0x2190) return code == 0x200D || code == 0x20E3;  // the joiner and the key cap
  return u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_EXTENDED_PICTOGRAPHIC) ||
         u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_EMOJI_COMPONENT);
}

bool CodePoint::wide() const {
  if (code < kAsciiEnd) return false;
  const int width = u_getIntPropertyValue(static_cast<UChar32>(code), UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH;
}

bool CodePoint::unspaced() const {
  constexpr char32_t kThai = 0x0E00;  // the first such script
  if (code < kThai || pictograph() || space()) return false;
  const auto character = static_cast<UChar32>(code);
  const int kind = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
  return kind == U_LB_COMPLEX_CONTEXT || kind == U_LB_CONDITIONAL_JAPANESE_STARTER ||
         (wide() && (punctuation() || !uscript_hasScript(character, USCRIPT_HANGUL)));
}

CodePoint code_point_at(std::string_view text, std::size_t position) {
  if (position >= text.size()) return {0, text.size(), text.size()};
  std::size_t end = position;
  UChar32 code = 0;
  U8_NEXT_OR_FFFD(text.data(), end, text.size(), code);
  return {static_cast<char32_t>(code), position, end};
}

CodePoint code_point_before(std::string_view text, std::size_t position) {
  if (position == 0) return {};
  std::size_t begin = position - 1;
  while (begin > 0 && position - begin < U8_MAX_LENGTH && U8_IS_TRAIL(text[begin])) --begin;
  const CodePoint found = code_point_at(text.substr(0, position), begin);
  return found.end == position ? found : CodePoint{0xFFFD, position - 1, position};
}

std::size_t character_boundary(std::string_view text, std::size_t position) {
  while (position < text.size() && U8_IS_TRAIL(text[position])) ++position;
  return position;
}

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return !U8_IS_TRAIL(c); });
}

std::size_t count_columns(std::string_view text) {
  std::size_t columns = 0;
  for (CodePoint c; (c = code_point_at(text, c.end));) columns += c.wide() ? 2 : 1;
  return columns;
}

void append_character(std::string& text, char32_t character) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  text.append(bytes.data(), size);
}

std::size_t after_spaces(std::string_view text, std::size_t position) {
  return skip_forward(text, position, [](CodePoint c) { return c.space(); });
}

std::size_t before_spaces(std::string_view text, std::size_t position) {
  return skip_back(text, position, [](CodePoint c) { return c.space(); });
}

Range without_spaces(std::string_view text, Range range) {
  const std::string_view part = range.of(text);
  const std::size_t begin = after_spaces(part, 0);
  return Range{begin, std::max(begin, before_spaces(part, part.size()))}.shifted(range.begin);
}

Range word_at(std::string_view text, std::size_t position) {
  if (const Range run{position, skip_forward(text, position, within_reach())}; !run.empty())
    return {position, position + word_ends(run.of(text)).front()};
  return {position, skip_forward(text, position, std::mem_fn(&CodePoint::spaced_alphanumeric))};
}

Range word_before(std::string_view text, std::size_t position) {
  if (const Range run{skip_back(text, position, within_reach()), position}; !run.empty()) {
    const std::vector<std::size_t> ends = word_ends(run.of(text));
    return {run.begin + (ends.size() > 1 ? ends[ends.size() - 2] : 0), position};
  }
  return {skip_back(text, position, std::mem_fn(&CodePoint::spaced_alphanumeric)), position};
}

Range run_at(std::string_view text, std::size_t position) {
  return {position, skip_forward(text, position, std::mem_fn(&CodePoint::alphanumeric))};
}

Range previous_word(std::string_view text, std::size_t position) {
  return word_before(text, before_spaces(text, position));
}

std::vector<Range> words_of(std::string_view text) {
  std::vector<Range> words;
  for (std::size_t position = 0; position < text.size();) {
    const Range word = word_at(text, position);
    if (!word.empty()) words.push_back(word);
    position = word.empty() ? code_point_at(text, position).end : word.end;
  }
  return words;
}

std::vector<Range> whole_occurrences(std::string_view text, std::string_view word) {
  std::vector<Range> found;
  if (word.empty()) return found;
  const auto joined = [&](std::size_t position) {
    return code_point_before(text, position).spaced_alphanumeric() &&
           code_point_at(text, position).spaced_alphanumeric();
  };
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + word.size())) {
    if (!joined(at) && !joined(at + word.size())) found.push_back({at, at + word.size()});
  }
  return found;
}

bool only_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < kAsciiEnd; });
}

bool has_letter(std::string_view text) {
  return any_code_point(text, [](CodePoint c) { return c.letter(); });
}

bool has_upper(std::string_view text) {
  return any_code_point(text, [](CodePoint c) { return c.upper(); });
}

bool has_lower(std::string_view text) {
  return any_code_point(text, [](CodePoint c) { return c.lower(); });
}

bool ends_with_letter(std::string_view text) {
  return code_point_before(text, text.size()).letter();
}

bool starts_in_lower_case(std::string_view text) {
  const std::size_t first = skip_forward(text, 0, [](CodePoint c) { return !c.alphanumeric(); });
  return code_point_at(text, first).lower();
}

std::string lower_cased(std::string_view text) {
  return only_ascii(text) ? ascii_lower(text) : in_case(text, false);
}

std::string upper_cased(std::string_view text) { return in_case(text, true); }

std::string capitalised(std::string_view text) {
  const std::size_t first = code_point_at(text, 0).end;
  return upper_cased(text.substr(0, first)).append(text.substr(first));
}

}  // namespace regard
