// RE2 on a std::string_view, which only some of its releases accept as their own string type.
#pragma once

#include <re2/re2.h>

#include <string_view>

#include "regard/range.h"

namespace regard {

inline re2::StringPiece as_piece(std::string_view text) { return {text.data(), text.size()}; }

// Where in `text` a match or a group lies.
inline Range range_in(std::string_view text, re2::StringPiece found) {
  return Range{0, found.size()}.shifted(found.data() - text.data());
}

template <class... Captures>
bool has_match(std::string_view text, const RE2& pattern, Captures... captures) {
  return RE2::PartialMatch(as_piece(text), pattern, captures...);
}

// The length of the match at the very start of the text; 0 if there is none.
inline std::size_t match_length(const RE2& pattern, std::string_view text) {
  re2::StringPiece rest = as_piece(text);
  return RE2::Consume(&rest, pattern) ? text.size() - rest.size() : 0;
}

}  // namespace regard
