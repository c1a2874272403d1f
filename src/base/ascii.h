// Scanning text byte by byte, for syntax that is spelled in ASCII. See unicode.h for prose.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "regard/range.h"

namespace regard {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kWhiteSpace = " \t\r\n";
constexpr std::string_view kDigits = "0123456789";

inline bool is_one_of(char c, std::string_view set) { return set.find(c) != kNowhere; }
inline bool is_white(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
inline bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_ascii_letter(char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); }
inline bool is_ascii_alnum(char c) { return is_ascii_letter(c) || is_ascii_digit(c); }

// The byte at `position`, or 0 outside the text.
inline char byte_at(std::string_view text, std::size_t position) {
  return position < text.size() ? text[position] : '\0';
}
// The first position from `position` on whose byte is not in (or is in) `set`, else the end.
std::size_t skip_over(std::string_view text, std::size_t position, std::string_view set);
std::size_t skip_until(std::string_view text, std::size_t position, std::string_view set);
Range without_white_edges(std::string_view text, Range range);

std::string ascii_lower(std::string_view text);
// Whether `word` is in a list of words that single spaces separate.
bool is_listed(std::string_view word, std::string_view list);
// "pt" for "pt-BR".
std::string primary_language(std::string_view code);

// Each line without its end, which is LF, CRLF or CR.
std::vector<Range> find_lines(std::string_view text);
// The text's first line end, or LF.
std::string_view line_end_of(std::string_view text);
std::string with_line_ends(std::string_view text, std::string_view line_end);

}  // namespace regard
