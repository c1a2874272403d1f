#include "align/words.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/ascii.h"
#include "base/unicode.h"
#include "text/language.h"

namespace regard {
namespace {

constexpr char32_t kZeroWidthJoiner = 0x200D;

// Alignment is not told its languages, so it goes by the rules that hold for all.
const LanguageRules& common_rules() {
  static const LanguageRules& rules = LanguageRules::of("");
  return rules;
}

// Accents, invisible characters and the parts of an emoji stay with the character before them.
bool extends(CodePoint last, CodePoint next) {
  return last.code == kZeroWidthJoiner ||
         (U_GET_GC_MASK(next.code) & (U_GC_M_MASK | U_GC_CF_MASK)) != 0 ||
         u_hasBinaryProperty(next.code, UCHAR_EMOJI_MODIFIER);
}

bool spells_word(CodePoint c) { return u_isalnum(c.code) && !c.unspaced(); }

// l', o' and jusqu' are words of their own; didn't, I'm and aujourd'hui are not cut.
bool ends_at_apostrophe(std::string_view stem) {
  if (stem.size() == 1) return stem != "I";
  return common_rules().is_elided(ascii_lower(stem.substr(0, 1)).append(stem.substr(1)));
}

// Where the word that starts at `begin`, in a text without spaces, ends.
std::size_t word_end(std::string_view text, std::size_t begin) {
  CodePoint last = code_point_at(text, begin);
  if (last.unspaced_letter()) return word_at(text, begin).end;
  const bool is_spelled = spells_word(last);
  for (CodePoint c; (c = code_point_at(text, last.end)); last = c) {
    if (extends(last, c) || (is_spelled && spells_word(c))) continue;
    const CodePoint next = code_point_at(text, c.end);
    if (!is_spelled || !next) break;
    const bool is_apostrophe = c.among(U"'’");
    if (is_apostrophe && !next.punctuation() &&
        ends_at_apostrophe(Range{begin, c.begin}.of(text))) {
      return c.end;
    }
    const bool in_word = is_apostrophe && u_isalpha(next.code);
    const bool in_number = c.among(U".,") && u_isdigit(last.code) && u_isdigit(next.code);
    if (!in_word && !in_number) break;
  }
  return last.end;
}

// Whether a person would type no space between these two words of a tokenised text.
bool are_typed_together(std::string_view left, std::string_view right) {
  const RuleTable& contractions = common_rules().contractions;
  const bool is_possessive =
      left.size() > 2 && contractions.has("-" + std::string(left.substr(left.size() - 2)));
  const bool is_elided = left.size() > 1 && left.ends_with('\'') && !is_possessive;
  return is_elided || is_listed(left, "( [ $") ||
         right.find_first_not_of(".,;:?!)]%") == kNowhere ||
         (!right.starts_with('-') && contractions.has(right));
}

}  // namespace

std::vector<Range> split_words(std::string_view text, WordBreaks breaks) {
  std::vector<Range> words;
  for (std::size_t at = 0; (at = after_spaces(text, at)) < text.size();) {
    const std::size_t space = skip_forward(text, at, [](CodePoint c) { return !c.space(); });
    for (; at < space; at = words.back().end) {
      words.push_back(
          {at, breaks == WordBreaks::spaces ? space : word_end(text.substr(0, space), at)});
    }
  }
  return words;
}

bool has_letter_or_digit(std::string_view text) {
  return any_code_point(text, [](CodePoint c) { return u_isalnum(c.code) != 0; });
}

SplitText detokenise(std::string_view line) {
  const std::vector<Range> words = split_words(line, WordBreaks::spaces);
  // A full stop on its own shows a tokenised sentence, whose capital may have gone too.
  const bool is_sentence = words.size() > 1 && is_listed(words.back().of(line), ". ? !");
  SplitText typed;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string_view word = words[i].of(line);
    if (i > 0 && !are_typed_together(words[i - 1].of(line), word)) typed.text += ' ';
    const std::size_t begin = typed.text.size();
    if (i == 0 && is_sentence) {
      const CodePoint first = code_point_at(word, 0);
      append_character(typed.text, u_totitle(first.code));
      word.remove_prefix(first.end);
    }
    typed.text += word;
    typed.words.push_back({begin, typed.text.size()});
  }
  return typed;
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
