// What text handling knows of a language: data/languages/CODE.txt on top of common.txt.
// docs/text.md describes each section.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace regard {

// One section of a rules file: entries of the form `key` or `key=value`.
class RuleTable {
 public:
  struct Entry {
    std::string key;
    std::string value;
  };

  void add(Entry entry);

  bool has(std::string_view key) const { return first_.contains(key); }
  std::string_view value(std::string_view key) const;  // the first; empty if there is none
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  std::map<std::string, std::size_t, std::less<>> first_;
};

struct LanguageRules {
  // Safe to call from several threads. A language with no file gets common.txt alone.
  static const LanguageRules& of(std::string_view code);

  bool has_own_rules() const { return style.has("script"); }

  // Whether an apostrophe after `word`, in lower case, stands for its lost vowel: l', jusqu'.
  bool is_elided(std::string_view word) const;

  // "The", "is", "of": a word that names nothing. `word` is in lower case.
  bool is_small_word(std::string_view word) const {
    return starters.has(word) || minor_words.has(word);
  }

  std::string code;
  RuleTable style;
  RuleTable titles;
  RuleTable abbreviations;
  RuleTable before_numbers;
  RuleTable starters;
  RuleTable conjunctions;
  RuleTable minor_words;
  RuleTable determiners;
  RuleTable foreign_words;
  RuleTable negations;
  RuleTable plurals;
  RuleTable invariable;
  RuleTable symbols;
  RuleTable plain_letters;
  RuleTable chat;
  RuleTable chat_or_prose;
  RuleTable clipped_endings;
  RuleTable short_days;
  RuleTable emphatic;
  RuleTable keywords;
  RuleTable given_names;
  RuleTable greetings;
  RuleTable surnames;
  RuleTable company_words;
  RuleTable other_names;
  RuleTable number_words;
  RuleTable other_numbers;
  RuleTable ordinals;
  RuleTable scales;
  RuleTable units;
  RuleTable unit_homonyms;
  RuleTable unit_links;
  RuleTable after_units;
  RuleTable currencies;
  RuleTable months;
  RuleTable clock_words;
  RuleTable periods;
  RuleTable spoken_times;
  RuleTable range_links;
  RuleTable before_amounts;
  RuleTable before_money;
  RuleTable after_versions;
  RuleTable version_words;
  RuleTable decoys;
  RuleTable acronyms;
  RuleTable missing_letters;
  RuleTable respellings;
  RuleTable elisions;
  RuleTable names;
  RuleTable glossary_headings;
  RuleTable glossary_values;
  RuleTable like_nouns;
  RuleTable elided_words;
  RuleTable contractions;
  RuleTable dangling_words;
};

}  // namespace regard
