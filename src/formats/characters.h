// Small questions about characters that every format asks.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace regard {

inline std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

// Whether `word` is in a list of words that single spaces separate.
inline bool is_listed(std::string_view word, std::string_view list) {
  for (std::size_t begin = 0; begin < list.size();) {
    const std::size_t end = std::min(list.find(' ', begin), list.size());
    if (list.substr(begin, end - begin) == word) return true;
    begin = end + 1;
  }
  return false;
}

}  // namespace regard
