#include "text/typeset/casing.h"

#include <algorithm>

namespace regard {
namespace {

bool in_capitals(std::string_view word) {
  return code_point_at(word, 0).end < word.size() && has_upper(word) && !has_lower(word);
}

bool only_first_is_upper(std::string_view word) {
  const CodePoint first = code_point_at(word, 0);
  return first.upper() && !has_upper(word.substr(first.end));
}

bool has_digit(std::string_view word) {
  return any_code_point(word, [](CodePoint c) { return c.digit(); });
}

// The "t" of "don't".
bool follows_apostrophe(std::string_view text, Range word) {
  const CodePoint before = code_point_before(text, word.begin);
  return before.among(U"'’") && code_point_before(text, before.begin).letter();
}

// Empty if the text opens with a literal or a number.
Range opening_word(std::string_view text) {
  const std::size_t begin =
      skip_forward(text, 0, [](CodePoint c) { return !c.alphanumeric() && c.code != kMarkerCode; });
  return code_point_at(text, begin).letter() ? word_at(text, begin) : Range{};
}

bool is_title(std::string_view text, const std::vector<Range>& words, const LanguageRules& rules) {
  // In "Contact General Motors." the capitals are a name's.
  const bool is_sentence = text.ends_with(',') || (text.ends_with('.') && !text.ends_with(".."));
  if (!rules.style.has("title-case") || is_sentence) return false;
  int capitalised_words = 0;
  for (const Range word : words) {
    if (follows_apostrophe(text, word) || code_point_before(text, word.begin).among(U"-("))
      continue;
    const CodePoint first = code_point_at(text, word.begin);
    if (first.lower() && !rules.minor_words.has(word.of(text))) return false;
    capitalised_words += static_cast<int>(first.upper());
  }
  return capitalised_words >= 2;
}

Casing casing_of(std::string_view text, const std::vector<Range>& words,
                 const LanguageRules& rules) {
  if (!has_lower(text)) return has_upper(text) ? Casing::capitals : Casing::ordinary;
  if (is_title(text, words, rules)) return Casing::title;
  const Range first = opening_word(text);
  return !first.empty() && !has_upper(first.of(text)) ? Casing::lower_start : Casing::ordinary;
}

// Of "WHY", "Why" and "why", the one that the tokenizer scores best.
std::string likeliest_case(std::string_view word, const Lexicon& lexicon) {
  std::string best(word);
  float best_score = lexicon.score(word);
  const std::string lower = lower_cased(word);
  for (const std::string& form : {capitalised(lower), lower}) {
    if (const float score = lexicon.score(form); score > best_score) {
      best = form;
      best_score = score;
    }
  }
  return best;
}

// "Do NOT open" has a stressed word: the tokenizer knows it far better in lower case. That is true
// of a name such as PATH too, which is told by its place: "add it to your PATH", "the network
// (PLAIN)".
bool is_stressed(std::string_view text, Range word, bool beside_another, const Lexicon& source) {
  constexpr float kClearLead = 3;
  const LanguageRules& rules = source.rules();
  const std::string lower = lower_cased(word.of(text));
  if (rules.emphatic.has(lower)) return true;
  if (source.count_tokens(lower) > 1) return false;
  const float lead = source.score(lower) - source.score(word.of(text));
  if (beside_another) return lead > kClearLead;
  const std::string before = lower_cased(previous_word(text, word.begin).of(text));
  const std::string_view next = word_at(text, after_spaces(text, word.end)).of(text);
  const bool is_noun = rules.determiners.has(before) && (next.empty() || rules.is_small_word(next));
  const bool is_name = is_noun || rules.keywords.has(word.of(text)) ||
                       code_point_before(text, word.begin).code == '(';
  return lead > kClearLead && word.size() > 3 && !is_name;
}

void recase_stressed(std::string_view text, const std::vector<Range>& words, const Lexicon& source,
                     Recasing& recasing) {
  const auto shouted = [&](std::size_t i) {
    return i < words.size() && in_capitals(words[i].of(text));
  };
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (shouted(i) && is_stressed(text, words[i], shouted(i - 1) || shouted(i + 1), source)) {
      recasing.edits.push_back({words[i], lower_cased(words[i].of(text))});
      recasing.stressed.push_back(words[i]);
    }
  }
}

TextEdits recase_capitals(std::string_view text, const std::vector<Range>& words,
                          const Lexicon& source) {
  TextEdits edits;
  for (const Range word : words) {
    if (has_digit(word.of(text))) continue;
    edits.push_back({word, follows_apostrophe(text, word) || word.of(text) == "A"
                               ? lower_cased(word.of(text))
                               : likeliest_case(word.of(text), source)});
  }
  return edits;
}

// A word after a name or a title is taken for a name too: "Andrew Cook", "Mr. Brown".
TextEdits recase_title(std::string_view text, const std::vector<Range>& words,
                       const Lexicon& source) {
  TextEdits edits;
  bool after_name = false;
  for (const Range range : words) {
    const std::string_view word = range.of(text);
    const bool plain = only_first_is_upper(word) && word.size() > 1 && !has_digit(word);
    const bool common = plain && !has_upper(likeliest_case(word, source));
    const bool minor = source.rules().minor_words.has(lower_cased(word));
    const bool numbered = code_point_at(text, after_spaces(text, range.end)).digit();  // May 5
    if (range != words.front() && ((common && !after_name && !numbered) || minor)) {
      edits.push_back({range, lower_cased(word)});
    }
    after_name = source.rules().titles.has(word) || (plain && !common && !minor && !after_name);
  }
  return edits;
}

// A closed vocabulary has each word in one case, or two if it can open a sentence.
TextEdits recase_to_vocabulary(std::string_view text, const std::vector<Range>& words,
                               const Lexicon& source) {
  TextEdits edits;
  for (const Range word : words) {
    const std::string lower = lower_cased(word.of(text));
    const bool capital = !source.reads(lower) || word == opening_word(text);
    edits.push_back(
        {word, capital && source.reads(capitalised(lower)) ? capitalised(lower) : lower});
  }
  return edits;
}

// A rare word that the model copied was a name after all: "Docker Host", "hôte Docker".
TextEdits restore_names(std::string_view translation, std::string_view original,
                        const Lexicon& target) {
  TextEdits edits;
  for (const Range range : words_of(original)) {
    const std::string_view word = range.of(original);
    if (range.begin == 0 || word.size() < 3 || !only_first_is_upper(word)) continue;
    const std::string lower = lower_cased(word);
    for (const Range copy : whole_occurrences(translation, lower)) {
      if (target.count_tokens(lower) > 1) edits.push_back({copy, std::string(word)});
    }
  }
  return edits;
}

}  // namespace

Recasing recase_for_model(std::string_view text, const Lexicon& source) {
  // In a script that has no case, the capitals of "PDF" say nothing about the sentence.
  const auto has_no_case = [](CodePoint c) { return c.letter() && !c.cased() && c.code > 0x036F; };
  if (!source.rules().has_own_rules() && any_code_point(text, has_no_case))
    return {Casing::ordinary, {}, {}};
  const std::vector<Range> words = words_of(text);
  Recasing recasing{casing_of(text, words, source.rules()), {}, {}};
  if (source.closed()) {
    recasing.edits = recase_to_vocabulary(text, words, source);
    return recasing;
  }
  if (recasing.casing == Casing::capitals) {
    recasing.edits = recase_capitals(text, words, source);
  } else if (recasing.casing == Casing::title) {
    recasing.edits = recase_title(text, words, source);
  } else {
    recase_stressed(text, words, source, recasing);
  }

  const Range first = opening_word(text);
  if (!recasing.edits.empty() && recasing.edits.front().range == first) {
    recasing.edits.front().text = capitalised(recasing.edits.front().text);
  } else if (recasing.casing == Casing::lower_start) {
    recasing.edits.push_back({first, capitalised(first.of(text))});
  }
  std::erase_if(recasing.edits, [&](const TextEdit& edit) { return !source.reads(edit.text); });
  return recasing;
}

TextEdits restore_case(std::string_view translation, std::string_view original, Casing casing,
                       const Lexicon& target) {
  TextEdits edits;
  const LanguageRules& rules = target.rules();
  const bool title = casing == Casing::title && rules.style.has("title-case");
  if (casing == Casing::capitals || title) {
    for (const Range range : words_of(translation)) {
      const std::string_view word = range.of(translation);
      if (!title) {
        edits.push_back({range, upper_cased(word)});
      } else if (range.begin == 0 ||
                 !(rules.minor_words.has(word) || follows_apostrophe(translation, range))) {
        edits.push_back({range, capitalised(word)});
      }
    }
    return edits;
  }

  if (casing == Casing::title) edits = restore_names(translation, original, target);
  const Range first = opening_word(translation);
  const std::string_view word = first.of(translation);
  if (casing == Casing::lower_start) {
    const Range there = word_at(original, original.find(word));
    const bool name = !word.empty() && there.begin < original.size() && there.size() == word.size();
    const bool noun = rules.style.has("capital-nouns") && has_upper(likeliest_case(word, target));
    if (only_first_is_upper(word) && !name && !noun) edits.push_back({first, lower_cased(word)});
  } else if (!word.empty() && !has_upper(word) && !opening_word(original).empty()) {
    edits.push_back({first, capitalised(word)});
  }
  return edits;
}

}  // namespace regard
