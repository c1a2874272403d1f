#pragma once

#include <unicode/utf8.h>

#include <string_view>

namespace regard {

// Reads the character at `position` and moves past it. A malformed byte is read as U+FFFD.
inline char32_t next_character(std::string_view text, std::size_t& position) {
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(text.data(), position, text.size(), character);
  return character;
}

}  // namespace regard
