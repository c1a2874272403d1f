#include "text/typeset/informal.h"

#include <utility>

#include "base/unicode.h"
#include "text/split/sentences.h"

namespace regard {
namespace {

// The word's full form if it is informal here: not "Lil Wayne", "u-turn", "2 atm" or "the vector u
// is".
std::string_view full_form(std::string_view text, Range range, const LanguageRules& rules) {
  const std::string_view word = range.of(text);
  const std::string lower = lower_cased(word);
  const std::string_view full =
      (rules.chat.has(lower) ? rules.chat : rules.chat_or_prose).value(lower);
  const CodePoint after = code_point_at(text, range.end);
  if (full.empty() || !has_lower(word) || after.among(U"-/") ||
      code_point_before(text, range.begin).among(U"-/.'’") ||
      code_point_before(text, before_spaces(text, range.begin)).digit()) {
    return {};
  }
  const std::string_view next = word_at(text, after_spaces(text, range.end)).of(text);
  if (word.size() == 1 && !after.among(U"'’") && (next.empty() || rules.minor_words.has(next))) {
    return {};
  }
  const bool name = has_upper(word) && !has_upper(full) &&
                    (range.begin > 0 || (has_upper(next) && next.size() > 1));
  return name ? std::string_view() : full;
}

// "Sun 10am", "Wed, May 5" and "Mon-Fri", but not "the Sun is hot".
std::string_view full_day(std::string_view text, Range range, const LanguageRules& rules) {
  const auto between = [](CodePoint c) { return c.space() || c.among(U".,:-–/&"); };
  const Range next = word_at(text, skip_forward(text, range.end, between));
  const Range previous = word_before(text, skip_back(text, range.begin, between));
  const CodePoint further = code_point_at(text, after_spaces(text, next.end));
  const bool dated = code_point_at(text, next.begin).digit() ||
                     code_point_at(text, next.begin).code == kMarkerCode ||
                     (has_upper(next.of(text)) && further.digit());
  const bool in_range =
      rules.short_days.has(next.of(text)) || rules.short_days.has(previous.of(text));
  const bool is_noun = rules.determiners.has(lower_cased(previous.of(text)));
  return (dated || in_range) && !is_noun ? rules.short_days.value(range.of(text)) : "";
}

// "sooo" and "goood", as the tokenizer likes them best.
std::string unstretched(std::string_view word, const Lexicon& source) {
  std::string once;
  std::string twice;
  for (std::size_t i = 0; i < word.size();) {
    const std::size_t run = std::min(word.find_first_not_of(word[i], i), word.size()) - i;
    const bool stretched = run > 2 && word[i] >= 'a' && word[i] <= 'z';
    once.append(stretched ? 1 : run, word[i]);
    twice.append(stretched ? 2 : run, word[i]);
    i += run;
  }
  if (once.size() == word.size()) return once;
  const std::string& best = source.score(twice) > source.score(once) ? twice : once;
  return best.size() > 1 && source.count_tokens(best) == 1 && !word.ends_with("iii")
             ? best
             : std::string(word);
}

// "callin'" is "calling", unless its apostrophe closes a quotation: 'a cabin'.
TextEdits restore_endings(std::string_view text, const LanguageRules& rules) {
  TextEdits edits;
  bool in_quotation = false;
  for (CodePoint mark; (mark = code_point_at(text, mark.end));) {
    if (!mark.among(U"'‘’")) continue;
    const std::string word = lower_cased(word_before(text, mark.begin).of(text));
    const bool letter_follows = code_point_at(text, mark.end).letter();
    if (word.empty() && letter_follows) in_quotation = true;
    if (letter_follows || std::exchange(in_quotation, false)) continue;
    for (const auto& [ending, letters] : rules.clipped_endings.entries()) {
      if (word.size() > ending.size() && word.ends_with(ending)) {
        edits.push_back({mark.range(), letters});
      }
    }
  }
  return edits;
}

}  // namespace

bool reads_as_print(std::string_view text) {
  const CodePoint first =
      code_point_at(text, skip_forward(text, 0, [](CodePoint c) { return c.punctuation(); }));
  return !first.lower() && (ends_with_stop(text) || text.ends_with(':') || text.ends_with(';'));
}

bool reads_as_chat(std::string_view text, const LanguageRules& rules) {
  int signs = code_point_at(text, 0).lower() ? 1 : 0;
  for (const Range range : words_of(text)) {
    const std::string word = lower_cased(range.of(text));
    if (rules.chat.has(word) && rules.chat.value(word) == word) return true;  // lol
    if (!full_form(text, range, rules).empty()) signs += rules.chat.has(word) ? 2 : 1;
  }
  return signs >= 2;
}

TextEdits spell_out(std::string_view text, bool chat, const Lexicon& source) {
  TextEdits edits = restore_endings(text, source.rules());
  if (source.rules().chat.entries().empty()) return edits;
  for (const Range range : words_of(text)) {
    const std::string_view word = range.of(text);
    std::string full(chat ? full_form(text, range, source.rules()) : "");
    if (source.rules().short_days.has(word)) full = full_day(text, range, source.rules());
    if (full.empty()) full = unstretched(word, source);
    if (full != word) edits.push_back({range, has_upper(word) ? capitalised(full) : full});
  }
  return edits;
}

}  // namespace regard
