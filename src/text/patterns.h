// RE2 on a std::string_view, which only some of its releases accept as their own string type.
#pragma once

#include <re2/re2.h>

#include <string_view>

namespace regard {

inline re2::StringPiece as_piece(std::string_view text) { return {text.data(), text.size()}; }

template <class... Captures>
bool has_match(std::string_view text, const RE2& pattern, Captures... captures) {
  return RE2::PartialMatch(as_piece(text), pattern, captures...);
}

}  // namespace regard
