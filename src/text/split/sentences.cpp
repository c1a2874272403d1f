#include "text/split/sentences.h"

#include <algorithm>
#include <string>

#include "base/unicode.h"
#include "text/language.h"
#include "text/protect/placeholders.h"
#include "text/split/list_marks.h"

namespace regard {
namespace {

constexpr char kHidden = '\x01';  // replaces each byte of a literal
constexpr std::u32string_view kStops = U".!?…。！？؟।۔։።။។";
constexpr std::u32string_view kUnspacedStops = U"。！？";
constexpr std::u32string_view kClosers = U")]\"'”’»“*_」』）";

class SentenceScanner {
 public:
  SentenceScanner(std::string_view text, const LanguageRules& rules) : text_(text), rules_(rules) {}

  // Where the sentence that starts at `begin` ends.
  std::size_t end_of(std::size_t begin) {
    const std::size_t body = after_marks(begin);
    for (CodePoint c = code_point_at(text_, body); c;) {
      std::size_t next = c.end;
      if (c.space()) {
        next = after_spaces(text_, c.begin);
        if (separates({c.begin, next}, begin)) return c.begin;
      } else if (c.among(kStops) || c.pictograph()) {
        const Range stops{c.begin, after_stops(c.begin)};
        next = after_closers(stops.end);
        if (c.begin > body && ends_here(stops, next)) return next;
      }
      c = code_point_at(text_, next);
    }
    return text_.size();
  }

 private:
  // Skips a bullet and a list item's mark, whose full stop ends no sentence.
  std::size_t after_marks(std::size_t position) {
    const CodePoint first = code_point_at(text_, position);
    if (first.among(kBullets)) position = after_spaces(text_, first.end);
    const std::size_t length = list_mark_length(text_.substr(position));
    if (length > 0) next_mark_ = next_list_mark(text_.substr(position, length));
    return position + length;
  }

  // Whether white space ends the sentence by itself: a tab, a wide gap, a line's end, or the space
  // before the next item of a list.
  bool separates(Range gap, std::size_t sentence) {
    const std::string_view spaces = gap.of(text_);
    const std::string_view rest = text_.substr(gap.end);
    const CodePoint next = code_point_at(rest, 0);
    if (const std::size_t line_end = spaces.find('\n'); line_end != spaces.npos) {
      constexpr std::size_t kShortestWrappedLine = 48;
      const std::size_t line = gap.begin - std::max(sentence, line_start_);
      line_start_ = gap.end;
      return line < kShortestWrappedLine || !next.lower() || list_mark_length(rest) > 0 ||
             line_end + 1 < spaces.size();
    }
    if (spaces.find_first_of("\t\r\f\v") != spaces.npos || spaces.starts_with("   ")) return true;
    if (next.among(kBullets) || rest.starts_with("| ")) return true;
    return !next_mark_.empty() && rest.starts_with(next_mark_ + ' ') &&
           code_point_at(rest, next_mark_.size() + 1).upper() &&
           !rules_.before_numbers.has(lower_cased(word_before(text_, gap.begin).of(text_)));
  }

  std::size_t after_stops(std::size_t position) const {
    position = skip_forward(text_, position,
                            [](CodePoint c) { return c.among(kStops) || c.pictograph(); });
    while (text_.substr(position - 1).starts_with(". .") &&
           !code_point_at(text_, position + 2).alphanumeric()) {
      position += 2;
    }
    return position;
  }

  std::size_t after_closers(std::size_t position) const {
    const CodePoint spaced = code_point_at(text_, code_point_at(text_, position).end);
    if (code_point_at(text_, position).space() && spaced.code == U'»') position = spaced.end;
    const bool is_unspaced = code_point_before(text_, position).unspaced();
    const std::size_t end = skip_forward(text_, position, [&](CodePoint c) {
      if (c.code == U'“' && is_unspaced) return false;  // it closes only in German
      return c.among(kClosers) || c.code == kHidden || c.pictograph();
    });
    return code_point_at(text_, end).alphanumeric() && text_[position] == kHidden ? position : end;
  }

  // Whether the sentence ends at `end`, after these `stops` and any closing quotes and brackets.
  bool ends_here(Range stops, std::size_t end) const {
    const std::string_view marks = stops.of(text_);
    // Japanese goes on with と after a quotation, and Thai has a full stop only in abbreviations.
    if (code_point_at(marks, 0).among(kUnspacedStops))
      return end == stops.end || !code_point_at(text_, end).among(U"とっ");
    if (marks == "." && rules_.code == "th") return false;
    const std::size_t next_begin = after_spaces(text_, end);
    const std::size_t next_word = skip_forward(
        text_, next_begin, [](CodePoint c) { return c.among(U"([\"'“‘«„¿¡*_") || c.space(); });
    const CodePoint next = code_point_at(text_, next_word);
    const std::string_view word = word_stopped_at(stops.begin);
    const bool starter = next.upper() && is_starter(next_word);

    if (next.among(U",;:)]") || code_point_before(text_, stops.begin).among(U"([")) return false;
    if (next_begin == end) {  // the space was left out: "at home.It was"
      return starter && end == stops.end && word.size() > 2 && !has_upper(word) &&
             !is_abbreviation(word);
    }
    if (marks == "." && is_abbreviation(word)) {
      return !rules_.titles.has(word) && (starter || (end > stops.end && next.upper()));
    }
    if (marks == "." && rules_.before_numbers.has(lower_cased(word)) && next.digit()) return false;
    if (!any_code_point(marks, [](CodePoint c) { return c.among(kStops); })) return starter;

    const auto dots = std::ranges::count(marks, '.');
    const bool trails_off = marks == "…" || dots == 2 || dots == 3;
    if (trails_off) return next.upper() && word_at(text_, next_word).size() > 1;
    if (!next.lower()) return true;
    // People who write no capitals still end their sentences.
    if (end > stops.end && !code_point_at(text_, stops.end).pictograph()) return false;
    if (dots == 0) return !rules_.abbreviations.has(lower_cased(word).append(marks));
    return dots == 1 && !rules_.starters.entries().empty() &&
           (word.size() > 4 || is_starter(next_word));
  }

  // The word before a stop, with its inner stops: "U.S", "N°".
  std::string_view word_stopped_at(std::size_t stop) const {
    constexpr std::size_t kLongestWord = 32;
    const std::string_view before =
        text_.substr(0, stop).substr(stop - std::min(stop, kLongestWord));
    return before.substr(skip_back(before, before.size(), [](CodePoint c) {
      return c.alphanumeric() || c.among(U".°'’") || c.code == kHidden;
    }));
  }

  bool is_abbreviation(std::string_view word) const {
    const std::string_view last = word.substr(word.rfind('.') + 1);
    const CodePoint first = code_point_at(last, 0);
    if (first.digit()) {
      return rules_.style.has("ordinal-stop") && word.size() <= 2;
    }
    const bool initial = first.end == last.size() && first.cased();
    const bool dotted = last.size() < word.size() && last.size() <= 2 && first.letter();
    return initial || dotted || rules_.titles.has(word) ||
           rules_.abbreviations.has(lower_cased(word));
  }

  // Whether the word here usually starts a sentence, as "The" does.
  bool is_starter(std::size_t position) const {
    const Range word = word_at(text_, position);
    const bool initial = word.size() == 1 && code_point_at(text_, word.end).code == '.';
    return !initial && rules_.starters.has(lower_cased(word.of(text_)));
  }

  std::string_view text_;
  const LanguageRules& rules_;
  std::string next_mark_;  // the mark that the next item of a list would have
  std::size_t line_start_ = 0;
};

}  // namespace

std::vector<Range> split_sentences(std::string_view text, const LanguageRules& rules,
                                   std::span<const Range> literals) {
  std::string hidden(text);
  for (const Range literal : literals) {
    std::fill_n(hidden.data() + literal.begin, literal.size(), kHidden);
  }
  SentenceScanner scanner(hidden, rules);
  std::vector<Range> sentences;
  for (std::size_t begin = after_spaces(hidden, 0); begin < hidden.size();) {
    const std::size_t end = scanner.end_of(begin);
    sentences.push_back(without_spaces(hidden, {begin, end}));
    begin = after_spaces(hidden, end);
  }
  return sentences;
}

std::vector<Range> split_sentences(std::string_view text, std::string_view language) {
  const LanguageRules& rules = LanguageRules::of(language);
  return split_sentences(text, rules, find_literals(text, /*unspaced=*/!rules.has_own_rules()));
}

bool ends_with_stop(std::string_view text) {
  const auto closes = [](CodePoint c) { return c.space() || c.among(U"\"')]’”“»」』）"); };
  return code_point_before(text, skip_back(text, text.size(), closes)).among(kStops);
}

bool ends_sentence(std::string_view text, std::string_view next, std::string_view language) {
  if (!ends_with_stop(text)) return false;
  text = without_spaces(text, {0, text.size()}).of(text);
  const std::string both = std::string(text).append(" ").append(next);
  return std::ranges::any_of(split_sentences(both, language),
                             [&](Range sentence) { return sentence.end == text.size(); });
}

}  // namespace regard
