#include "base/ascii.h"

#include <algorithm>

namespace regard {

std::size_t skip_over(std::string_view text, std::size_t position, std::string_view set) {
  return std::min(text.find_first_not_of(set, position), text.size());
}

std::size_t skip_until(std::string_view text, std::size_t position, std::string_view set) {
  return std::min(text.find_first_of(set, position), text.size());
}

Range without_white_edges(std::string_view text, Range range) {
  while (!range.empty() && is_white(text[range.begin])) ++range.begin;
  while (!range.empty() && is_white(text[range.end - 1])) --range.end;
  return range;
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (std::size_t at = list.find(word); at != kNowhere; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && end == skip_until(list, at, " ")) return true;
  }
  return false;
}

std::string primary_language(std::string_view code) {
  return ascii_lower(code.substr(0, code.find_first_of("-_@.")));
}

std::vector<Range> find_lines(std::string_view text) {
  std::vector<Range> lines;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = skip_until(text, begin, "\r\n");
    lines.push_back({begin, end});
    begin = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

std::string_view line_end_of(std::string_view text) {
  const std::string_view rest = text.substr(skip_until(text, 0, "\r\n"));
  if (rest.starts_with("\r\n")) return "\r\n";
  return rest.starts_with('\r') ? "\r" : "\n";
}

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string converted;
  std::size_t position = 0;
  for (const Range line : find_lines(text)) {
    converted.append(line.begin > position ? line_end : "").append(line.of(text));
    position = line.end;
  }
  return converted.append(position < text.size() ? line_end : "");
}

}  // namespace regard
