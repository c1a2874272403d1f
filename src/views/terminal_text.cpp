#include "views/terminal_text.h"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include <cmath>
#include "align/words.h"

#include "base/unicode.h"

namespace regard {
namespace {

int character_width(char32_t character) {
  constexpr char32_t kSoftHyphen = 0xAD;
  const bool combines =
      (U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0;
  if (combines && character != kSoftHyphen) return 0;
  return CodePoint{character}.wide() ? 2 : 1;
}

bool is_unprintable(char32_t character) {
  return (U_GET_GC_MASK(character) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0 ||
         u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL) || U_IS_UNICODE_NONCHAR(character) ||
         character == 0xFFFD;  // what a malformed byte is read as
}

// The longest start of `text` that fits.
std::string_view fitting(std::string_view text, int width) {
  const auto fits = [&](CodePoint c) { return (width -= character_width(c.code)) >= 0; };
  return text.substr(0, skip_forward(text, 0, fits));
}

}  // namespace

std::string TerminalStyle::paint(std::string_view attributes, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", attributes, text) : std::string(text);
}

std::string TerminalStyle::bar(float share) const {
  constexpr int kLongest = 16;
  std::string blocks;
  for (long count = std::lround(share * kLongest); count > 0; --count) blocks += "█";
  return blocks.empty() ? "" : " " + paint("36", blocks);
}

std::string visible(std::string_view text) {
  std::string shown;
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    const char32_t character = c.code;
    if (u_isUWhiteSpace(character) && !u_isJavaSpaceChar(character)) {
      shown += ' ';
    } else if (character < 0x20) {
      shown += {'\xE2', '\x90', static_cast<char>(0x80 + character)};  // its picture, as in ␛
    } else if (is_unprintable(character)) {
      shown += "�";
    } else {
      shown += c.range().of(text);
    }
  }
  return shown;
}

int display_width(std::string_view text) {
  int width = 0;
  for (CodePoint c; (c = code_point_at(text, c.end));) width += character_width(c.code);
  return width;
}

std::string shortened(std::string_view text, int width) {
  if (display_width(text) <= width) return std::string(text);
  return std::string(fitting(text, width - 1)) + "…";
}

std::string padded_left(std::string_view text, int width) {
  return std::string(std::max(0, width - display_width(text)), ' ').append(text);
}

std::string padded_right(std::string_view text, int width) {
  return std::string(text).append(std::max(0, width - display_width(text)), ' ');
}

std::string wrapped(std::string_view text, int width, int indent) {
  std::string lines;
  int used = 0;
  for (const Range range : split_words(text, WordBreaks::spaces)) {
    for (std::string_view rest = range.of(text); !rest.empty();) {
      const std::string_view word = fitting(rest, std::max(2, width - indent));
      if (!lines.empty() && used + 1 + display_width(word) > width) {
        lines += '\n' + std::string(indent, ' ');
        used = indent;
      } else if (!lines.empty()) {
        lines += ' ';
        ++used;
      }
      lines += word;
      used += display_width(word);
      rest.remove_prefix(word.size());
    }
  }
  return lines + '\n';
}

}  // namespace regard
