#include "text/typeset/punctuation.h"

#include <algorithm>
#include <utility>

namespace regard {
namespace {

constexpr std::u32string_view kDoubleQuotes = U"\"“”„«»";
constexpr std::u32string_view kEndMarks = U".!?,;:";

struct Quotes {
  std::vector<Range> opening;
  std::vector<Range> closing;
};

// A quote's shape may not tell which way it faces: “ closes in German, and " does both.
Quotes quotes_in(std::string_view text) {
  Quotes quotes;
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    if (!c.among(kDoubleQuotes)) continue;
    const CodePoint before = code_point_before(text, c.begin);
    const CodePoint after = code_point_at(text, c.end);
    const bool inside = quotes.opening.size() > quotes.closing.size();
    if (c.code == '"' && (before.digit() || before.code == kMarkerCode) && !inside)
      continue;  // inches
    const bool free_before = !before || before.space() || before.among(U"([—–");
    const bool free_after = !after || after.space() || after.among(U".,;:!?)]");
    bool opens = free_before == free_after ? !inside && after : free_before;
    if (c.among(U"«„»")) opens = c.code != U'»';
    (opens ? quotes.opening : quotes.closing).push_back(c.range());
  }
  return quotes;
}

// Only whole pairs: a lone one is likelier to be an apostrophe.
Quotes single_quotes_in(std::string_view text) {
  Quotes quotes;
  Range open;
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    if (!c.among(U"'‘’")) continue;
    const CodePoint before = code_point_before(text, c.begin);
    const CodePoint after = code_point_at(text, c.end);
    if (!before || before.space() || before.code == '(') {
      if (after.letter() || after.code == kMarkerCode) open = c.range();
    } else if (!open.empty() && !after.alphanumeric()) {
      quotes.opening.push_back(std::exchange(open, {}));
      quotes.closing.push_back(c.range());
    }
  }
  return quotes;
}

Range ending_of(std::string_view text) {
  const std::size_t marks =
      skip_back(text, text.size(), [](CodePoint c) { return c.among(kEndMarks); });
  return {before_spaces(text, marks), text.size()};
}

void set_quotes(std::string_view text, const RuleTable& style, TextEdits& edits) {
  if (!style.has("open-quote")) return;
  const Quotes quotes = quotes_in(text);
  for (const Range mark : quotes.opening) {
    edits.push_back(
        {{mark.begin, after_spaces(text, mark.end)}, std::string(style.value("open-quote"))});
  }
  for (const Range mark : quotes.closing) {
    const std::size_t begin = before_spaces(text, mark.begin);
    const bool empty =
        std::ranges::find(quotes.opening, begin, &Range::end) != quotes.opening.end();
    edits.push_back(
        {{empty ? mark.begin : begin, mark.end}, std::string(style.value("close-quote"))});
  }
}

// "l' eau" and "l ’eau" become "l'eau". A single quote around words stays a quote.
void set_apostrophe(std::string_view text, CodePoint mark, const LanguageRules& target,
                    TextEdits& edits) {
  const RuleTable& style = target.style;
  const Range word = previous_word(text, mark.begin);
  const std::size_t next = after_spaces(text, mark.end);
  const CodePoint after = code_point_at(text, next);
  if (word.empty() || !style.has("apostrophe") || !(after.letter() || after.code == kMarkerCode))
    return;
  const std::string stem = lower_cased(word.of(text));
  const bool quoted = stem.size() == 1 && code_point_before(text, word.begin).among(U"'‘");
  const bool elided = target.is_elided(stem) && !quoted;
  if (elided || (word.end == mark.begin && next == mark.end)) {
    edits.push_back({{word.end, next}, std::string(style.value("apostrophe"))});
  }
}

void set_spaced_mark(std::string_view text, CodePoint mark, const RuleTable& style,
                     TextEdits& edits) {
  const Range gap{before_spaces(text, mark.begin), mark.begin};
  const CodePoint before = code_point_before(text, gap.begin);
  const CodePoint after = code_point_at(text, mark.end);
  const bool inside_word = gap.empty() && (after.alphanumeric() || after.among(U"/\uFFFC"));
  if (!before || before.among(U"?!;:([«") || inside_word) return;  // 10:30, (?), ?!
  edits.push_back({gap, std::string(style.value("mark-space"))});
}

}  // namespace

TextEdits punctuate_for_model(std::string_view text, const Lexicon& source) {
  TextEdits edits;
  const RuleTable& style = source.rules().style;
  const std::string open(style.value("open-quote"));
  const std::string close(style.value("close-quote"));
  Quotes quotes = quotes_in(text);
  if (quotes.opening.empty() && quotes.closing.empty()) quotes = single_quotes_in(text);
  if (quotes.opening.size() + quotes.closing.size() > 0 && !open.empty() &&
      source.reads(open + close)) {
    for (const Range mark : quotes.opening) edits.push_back({mark, open});
    for (const Range mark : quotes.closing) edits.push_back({mark, close});
  }
  for (const Range mark : whole_occurrences(text, "’")) {
    if (code_point_before(text, mark.begin).letter() && code_point_at(text, mark.end).letter()) {
      edits.push_back({mark, "'"});
    }
  }
  return edits;
}

TextEdits match_ending(std::string_view translation, std::string_view source,
                       const LanguageRules& target) {
  const Range ours = ending_of(translation);
  const Range theirs = without_spaces(source, ending_of(source));
  const std::string_view wanted = theirs.of(source);
  const CodePoint our_last = code_point_before(translation, ours.begin);
  const CodePoint their_last = code_point_before(source, ending_of(source).begin);
  // A mark may sit on either side of a closing quote, and other scripts have marks of their own.
  const auto plain = [](CodePoint c) { return !c.punctuation() || c.among(U"%)]"); };
  if (!plain(our_last) || !plain(their_last) || !our_last) return {};
  // Thai ends a sentence with no mark, and only its rules could say which a language uses.
  if (their_last.unspaced() || (!target.has_own_rules() && !wanted.empty())) return {};
  if (without_spaces(translation, ours).of(translation) == wanted) return {};

  const std::string last_word = lower_cased(word_before(translation, ours.begin).of(translation));
  const bool abbreviated = ours.of(translation).starts_with('.') && !wanted.starts_with('.') &&
                           target.abbreviations.has(last_word);
  return {{{ours.begin + (abbreviated ? 1 : 0), ours.end}, std::string(wanted)}};
}

TextEdits typeset(std::string_view translation, const LanguageRules& target) {
  TextEdits edits;
  set_quotes(translation, target.style, edits);
  const std::string_view spaced = target.style.value("spaced-marks");
  for (CodePoint c; (c = code_point_at(translation, c.end));) {
    if (c.among(U"'’")) {
      set_apostrophe(translation, c, target, edits);
    } else if (c.code < 0x80 && spaced.find(static_cast<char>(c.code)) != spaced.npos) {
      set_spaced_mark(translation, c, target.style, edits);
    }
  }
  return edits;
}

}  // namespace regard
