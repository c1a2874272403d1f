#include "text/check/foreign.h"

// clang-format off
#include <cstdio>  // CLD2's header uses FILE, and does not include it
#include <cld2/public/compact_lang_det.h>
#include <cld2/public/encodings.h>
// clang-format on
#include <unicode/locid.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>

#include "base/unicode.h"

namespace regard {
namespace {

std::string code_of(CLD2::Language language) {
  return icu::Locale::createCanonical(CLD2::LanguageCode(language)).getLanguage();
}

// CLD2's answer if it calls that reliable; else empty. A hint makes it favour that language.
LanguageGuess detect(std::string_view text, CLD2::Language hint) {
  const std::string bytes(text);  // CLD2 may read the byte after the last
  const CLD2::CLDHints hints{nullptr, nullptr, CLD2::UNKNOWN_ENCODING, hint};
  std::array<CLD2::Language, 3> languages{};
  std::array<int, 3> percentages{};
  std::array<double, 3> scores{};
  int letter_bytes = 0;
  int valid_bytes = 0;
  bool reliable = false;
  const CLD2::Language found = CLD2::ExtDetectLanguageSummaryCheckUTF8(
      bytes.c_str(), static_cast<int>(bytes.size()), true, &hints, CLD2::kCLDFlagBestEffort,
      languages.data(), percentages.data(), scores.data(), nullptr, &letter_bytes, &reliable,
      &valid_bytes);
  if (!reliable || found == CLD2::UNKNOWN_LANGUAGE) return {};
  return {code_of(found), percentages.front()};
}

std::string detect_other(std::string_view text, CLD2::Language own, CLD2::Language hint) {
  const std::string found = detect(text, hint).code;
  return found == code_of(own) ? "" : found;
}

bool in_latin(CodePoint letter) {
  return uscript_hasScript(static_cast<UChar32>(letter.code), USCRIPT_LATIN) != 0;
}

struct Evidence {
  int words = 0;
  int not_names = 0;
  int native = 0;   // the expected language's small words: "the", "is"
  int foreign = 0;  // the small words of others, and words with letters that English never borrows
  bool has_latin = false;
  std::string unaccented;  // the words that have no accent
};

Evidence weigh_words(std::string_view text, const LanguageRules& expected) {
  const bool all_capitals = !has_lower(text);
  const bool knows_foreign = !expected.foreign_words.entries().empty();
  Evidence seen;
  // A name in Chinese is one piece of evidence, however many words it has.
  for (CodePoint start; (start = code_point_at(text, start.end));) {
    const Range range = run_at(text, start.begin);
    if (range.empty()) continue;
    start.end = range.end;
    const std::string_view word = range.of(text);
    if (!code_point_at(word, 0).letter()) continue;
    const std::string lower = lower_cased(word);
    const bool is_name = has_upper(word) && !all_capitals;
    // "El" opens a Spanish sentence, or the name El Niño.
    const bool before_capital = code_point_at(text, after_spaces(text, range.end)).upper();
    const bool opens = seen.words++ == 0 && !before_capital;
    const bool small = expected.is_small_word(lower) || expected.chat.has(lower);
    const bool rare_letters =
        knows_foreign && any_code_point(lower, [](CodePoint c) {
          return (c.code > 0xFF && c.code != U'œ' && in_latin(c)) || c.among(U"ßøå");
        });
    seen.not_names += static_cast<int>(!is_name);
    seen.native += static_cast<int>(small && lower != "a" &&
                                    !(before_capital && expected.foreign_words.has(lower)));
    seen.foreign += static_cast<int>((!is_name || opens) &&
                                     (expected.foreign_words.has(lower) || rare_letters));
    seen.has_latin = seen.has_latin || in_latin(code_point_at(word, 0));
    if (only_ascii(word) || !knows_foreign) seen.unaccented.append(word).append(" ");
  }
  return seen;
}

}  // namespace

// CLD2 alone takes one short English sentence in fifty for something else, so the words must bear
// it out.
std::string other_language(std::string_view text, const LanguageRules& expected) {
  const CLD2::Language own = CLD2::GetLanguageFromName(expected.code.c_str());
  // With no words of its own to go by, a language is too easily taken for its neighbour.
  if (own == CLD2::UNKNOWN_LANGUAGE || !expected.has_own_rules()) return {};
  const Evidence seen = weigh_words(text, expected);
  const bool other_script =
      expected.style.value("script") == "Latn" && seen.words > 0 && !seen.has_latin;
  if (other_script || (seen.foreign > seen.native && seen.words > 1)) {
    const std::string found = detect_other(text, own, CLD2::UNKNOWN_LANGUAGE);
    const bool plainly_other =
        other_script || (seen.native == 0 && seen.foreign >= 2 && seen.not_names >= 3);
    return found.empty() && plainly_other ? kUnknownLanguage : found;
  }
  if (seen.words < 3 || 2 * seen.not_names < seen.words ||
      3 * (seen.native - seen.foreign) >= seen.words)
    return {};
  const std::string found = detect_other(text, own, own);
  // "Serve the crème brûlée" is English, as the words without accents show.
  const bool mostly_plain = 2 * std::ranges::count(seen.unaccented, ' ') >= seen.words;
  return !found.empty() && mostly_plain && detect_other(seen.unaccented, own, own).empty() ? ""
                                                                                           : found;
}

LanguageGuess guess_language(std::string_view text, const LanguageRules& likeliest) {
  LanguageGuess guess = detect(text, CLD2::UNKNOWN_LANGUAGE);
  const bool borne_out = guess.code == likeliest.code || !likeliest.has_own_rules() ||
                         !other_language(text, likeliest).empty();
  return !guess.code.empty() && borne_out ? guess : LanguageGuess{likeliest.code};
}

}  // namespace regard
