#include "align/words.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/characters.h"

namespace regard {
namespace {

bool extends_previous(char32_t character) {
  return (U_GET_GC_MASK(character) & (U_GC_M_MASK | U_GC_CF_MASK)) != 0 ||
         u_hasBinaryProperty(character, UCHAR_EMOJI_MODIFIER);
}

// Scripts that write no spaces get a word for each ideograph.
bool is_letter_or_digit(char32_t character) {
  return u_isalnum(character) && !u_hasBinaryProperty(character, UCHAR_IDEOGRAPHIC);
}

bool is_apostrophe(char32_t character) { return character == '\'' || character == U'’'; }

// l', d', qu' and jusqu' are words of their own; didn't, I'm and aujourd'hui are not cut.
bool is_elided(std::string_view stem) {
  return (stem.size() == 1 && stem != "I") || stem.ends_with("qu") || stem == "Qu";
}

// Where the word that starts at `begin`, in a text without spaces, ends.
std::size_t word_end(std::string_view text, std::size_t begin) {
  std::size_t end = begin;
  char32_t last = next_character(text, end);
  const bool spelled = is_letter_or_digit(last);
  while (end < text.size()) {
    std::size_t after = end;
    const char32_t character = next_character(text, after);
    const bool joined = last == 0x200D;  // the zero-width joiner, inside an emoji
    if (!joined && !extends_previous(character)) {
      if (!spelled) break;
      if (!is_letter_or_digit(character)) {
        if (after == text.size()) break;
        std::size_t ahead = after;
        const char32_t following = next_character(text, ahead);
        if (is_apostrophe(character) && is_elided(text.substr(begin, end - begin)) &&
            !u_ispunct(following)) {
          return after;
        }
        const bool in_word = is_apostrophe(character) && u_isalpha(following);
        const bool in_number =
            (character == '.' || character == ',') && u_isdigit(last) && u_isdigit(following);
        if (!in_word && !in_number) break;
      }
    }
    last = character;
    end = after;
  }
  return end;
}

}  // namespace

std::vector<Range> split_words(std::string_view text, WordBreaks breaks) {
  std::vector<Range> words;
  const auto add = [&](Range chunk) {
    while (!chunk.empty()) {
      const std::size_t end = breaks == WordBreaks::spaces
                                  ? chunk.end
                                  : word_end(text.substr(0, chunk.end), chunk.begin);
      words.push_back({chunk.begin, end});
      chunk.begin = end;
    }
  };
  Range chunk;
  for (std::size_t position = 0; position < text.size();) {
    if (u_isUWhiteSpace(next_character(text, position))) {
      add(chunk);
      chunk.begin = position;
    }
    chunk.end = position;
  }
  add(chunk);
  return words;
}

bool has_letter_or_digit(std::string_view text) {
  for (std::size_t position = 0; position < text.size();) {
    if (u_isalnum(next_character(text, position))) return true;
  }
  return false;
}

void WordRun::include(WordRun other) {
  if (other.empty()) return;
  *this = empty() ? other : WordRun{std::min(first, other.first), std::max(end, other.end)};
}

WordRun words_overlapping(std::span<const Range> words, Range bytes) {
  const auto first =
      std::ranges::partition_point(words, [&](Range word) { return word.end <= bytes.begin; });
  const auto end = std::partition_point(
      first, words.end(), [&](Range word) { return !bytes.empty() && word.begin < bytes.end; });
  return {static_cast<int>(first - words.begin()), static_cast<int>(end - words.begin())};
}

}  // namespace regard
