#include "text/language.h"

#include <algorithm>
#include <mutex>

#include "base/ascii.h"
#include "base/embedded.h"
#include "base/error.h"
#include "base/unicode.h"
#include "text/language_tag.h"

namespace regard {
namespace {

RuleTable& section_named(LanguageRules& rules, std::string_view heading) {
  static constexpr std::pair<std::string_view, RuleTable LanguageRules::*> kSections[] = {
      {"[style]", &LanguageRules::style},
      {"[titles]", &LanguageRules::titles},
      {"[abbreviations]", &LanguageRules::abbreviations},
      {"[before-numbers]", &LanguageRules::before_numbers},
      {"[starters]", &LanguageRules::starters},
      {"[conjunctions]", &LanguageRules::conjunctions},
      {"[minor-words]", &LanguageRules::minor_words},
      {"[determiners]", &LanguageRules::determiners},
      {"[negations]", &LanguageRules::negations},
      {"[foreign-words]", &LanguageRules::foreign_words},
      {"[plurals]", &LanguageRules::plurals},
      {"[invariable]", &LanguageRules::invariable},
      {"[symbols]", &LanguageRules::symbols},
      {"[plain-letters]", &LanguageRules::plain_letters},
      {"[chat]", &LanguageRules::chat},
      {"[chat-or-prose]", &LanguageRules::chat_or_prose},
      {"[clipped-endings]", &LanguageRules::clipped_endings},
      {"[short-days]", &LanguageRules::short_days},
      {"[emphatic]", &LanguageRules::emphatic},
      {"[keywords]", &LanguageRules::keywords},
      {"[given-names]", &LanguageRules::given_names},
      {"[greetings]", &LanguageRules::greetings},
      {"[surnames]", &LanguageRules::surnames},
      {"[company-words]", &LanguageRules::company_words},
      {"[other-names]", &LanguageRules::other_names},
      {"[number-words]", &LanguageRules::number_words},
      {"[other-numbers]", &LanguageRules::other_numbers},
      {"[ordinals]", &LanguageRules::ordinals},
      {"[scales]", &LanguageRules::scales},
      {"[units]", &LanguageRules::units},
      {"[unit-homonyms]", &LanguageRules::unit_homonyms},
      {"[unit-links]", &LanguageRules::unit_links},
      {"[after-units]", &LanguageRules::after_units},
      {"[currencies]", &LanguageRules::currencies},
      {"[months]", &LanguageRules::months},
      {"[clock-words]", &LanguageRules::clock_words},
      {"[periods]", &LanguageRules::periods},
      {"[spoken-times]", &LanguageRules::spoken_times},
      {"[range-links]", &LanguageRules::range_links},
      {"[before-amounts]", &LanguageRules::before_amounts},
      {"[before-money]", &LanguageRules::before_money},
      {"[after-versions]", &LanguageRules::after_versions},
      {"[version-words]", &LanguageRules::version_words},
      {"[decoys]", &LanguageRules::decoys},
      {"[acronyms]", &LanguageRules::acronyms},
      {"[missing-letters]", &LanguageRules::missing_letters},
      {"[respellings]", &LanguageRules::respellings},
      {"[elisions]", &LanguageRules::elisions},
      {"[names]", &LanguageRules::names},
      {"[glossary-headings]", &LanguageRules::glossary_headings},
      {"[glossary-values]", &LanguageRules::glossary_values},
      {"[like-nouns]", &LanguageRules::like_nouns},
      {"[elided-words]", &LanguageRules::elided_words},
      {"[contractions]", &LanguageRules::contractions},
      {"[dangling-words]", &LanguageRules::dangling_words},
  };
  for (const auto& [name, section] : kSections) {
    if (name == heading) return rules.*section;
  }
  fail("the rules for \"{}\" have an unknown section, {}", rules.code, heading);
}

// In a rules file _ is a space, and ~ is a no-break space.
std::string with_spaces(std::string_view written) {
  std::string text;
  for (const char c : written) {
    text += c == '_' ? " " : c == '~' ? "\u00A0" : std::string_view(&c, 1);
  }
  return text;
}

void read_rules(std::string_view name, LanguageRules& rules) {
  const EmbeddedFile* file = text_files().find(fmt::format("data/languages/{}.txt", name));
  if (file == nullptr) return;
  const std::string_view text = file->content;
  RuleTable* section = &rules.style;
  for (std::size_t begin = after_spaces(text, 0); begin < text.size();) {
    const std::size_t end = text.find_first_of(text[begin] == '#' ? "\n" : " \n", begin);
    const std::string_view item = text.substr(begin, end - begin);
    if (item.starts_with('[')) {
      section = &section_named(rules, item);
    } else if (!item.starts_with('#')) {
      const std::size_t equals = item.find('=');
      section->add({with_spaces(item.substr(0, equals)),
                    equals == item.npos ? "" : with_spaces(item.substr(equals + 1))});
    }
    begin = after_spaces(text, begin + item.size());
  }
}

}  // namespace

void RuleTable::add(Entry entry) {
  first_.emplace(entry.key, entries_.size());
  entries_.push_back(std::move(entry));
}

std::string_view RuleTable::value(std::string_view key) const {
  const auto found = first_.find(key);
  return found == first_.end() ? std::string_view() : entries_[found->second].value;
}

bool LanguageRules::is_elided(std::string_view word) const {
  return std::ranges::any_of(elided_words.entries(), [&](const RuleTable::Entry& entry) {
    return entry.key.starts_with('*') ? word.ends_with(entry.key.substr(1)) : word == entry.key;
  });
}

const LanguageRules& LanguageRules::of(std::string_view code) {
  static std::mutex mutex;
  static std::map<std::string, LanguageRules> loaded;
  const std::string language = is_one_language(code) ? primary_language(code) : "";
  const std::lock_guard lock(mutex);
  const auto [entry, added] = loaded.try_emplace(language);
  if (added) {
    entry->second.code = language;
    read_rules(language, entry->second);
    read_rules("common", entry->second);
  }
  return entry->second;
}

}  // namespace regard
