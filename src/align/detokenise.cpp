#include "align/detokenise.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "base/characters.h"

namespace regard {
namespace {

bool leans_left(std::string_view word) {
  constexpr std::array kEndings{"'", "'s", "'t", "n't", "'m", "'re", "'ve", "'d", "'ll"};
  return word.find_first_not_of(".,;:?!)]%") == std::string_view::npos ||
         std::ranges::find(kEndings, word) != kEndings.end();
}

bool leans_right(std::string_view word) {
  return word == "(" || word == "[" || word == "$" ||
         (word.ends_with('\'') && !word.ends_with("s'") && word.size() > 1) || word == "s'";
}

std::string with_capital(std::string_view word) {
  std::size_t rest = 0;
  std::string text;
  icu::UnicodeString(u_totitle(next_character(word, rest))).toUTF8String(text);
  return text.append(word.substr(rest));
}

}  // namespace

SplitText detokenise(std::string_view line) {
  const std::vector<Range> words = split_words(line, WordBreaks::spaces);
  // A full stop on its own shows a tokenised sentence, whose capital may have gone too.
  const bool sentence = words.size() > 1 && words.back().size() == 1 &&
                        std::string_view(".?!").find(line[words.back().begin]) != line.npos;
  SplitText result;
  std::string_view previous;
  for (const Range range : words) {
    const std::string_view word = range.of(line);
    if (!previous.empty() && !leans_right(previous) && !leans_left(word)) result.text += ' ';
    const std::size_t begin = result.text.size();
    result.text += previous.empty() && sentence ? with_capital(word) : std::string(word);
    result.words.push_back({begin, result.text.size()});
    previous = word;
  }
  return result;
}

}  // namespace regard
