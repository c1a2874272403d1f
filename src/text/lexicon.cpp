#include "text/lexicon.h"

#include <unicode/normalizer2.h>
#include <unicode/uscript.h>

#include <algorithm>

namespace regard {
namespace {

// "é" gives e and an accent, "²" gives 2, and "ﬁ" gives f and i.
std::string taken_apart(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string parts;
  icu::StringByteSink sink(&parts);
  icu::Normalizer2::getNFKDInstance(status)->normalizeUTF8(
      0, {text.data(), static_cast<int>(text.size())}, sink, nullptr, status);
  return parts;
}

bool is_accent(CodePoint character) { return character.code >= 0x300 && character.code < 0x370; }

std::string encoded(CodePoint character) {
  std::string bytes;
  return icu::UnicodeString(static_cast<UChar32>(character.code)).toUTF8String(bytes);
}

// A vocabulary may hold a few letters of a script that its model cannot read.
bool in_other_script(CodePoint character, std::string_view script) {
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode own = uscript_getScript(static_cast<UChar32>(character.code), &status);
  return !script.empty() && character.letter() && own > USCRIPT_INHERITED &&
         script != uscript_getShortName(own);
}

}  // namespace

Lexicon::Lexicon(const Tokenizer& tokenizer, std::string_view language, bool closed)
    : tokenizer_(tokenizer), rules_(LanguageRules::of(language)), closed_(closed) {
  for (char c = '!'; c <= '~'; ++c) {
    const std::string alone(1, c);
    ascii_[c] = CodePoint{static_cast<char32_t>(c)}.alphanumeric() || tokenizer.find(alone) ||
                tokenizer.find("▁" + alone);
  }
}

bool Lexicon::tokenizes(std::string_view text) const {
  const std::vector<int> ids = tokenizer_.encode(text).ids;
  return !ids.empty() && std::ranges::find(ids, tokenizer_.unknown_id()) == ids.end();
}

bool Lexicon::reads(CodePoint character) const {
  if (character.space()) return true;
  if (character.code < ascii_.size()) return ascii_[character.code];
  if (character.pictograph() || character.among(U"\uFFFC\uFFFD▁")) return false;
  if (closed_ && character.letter()) return true;
  if (in_other_script(character, rules_.style.value("script"))) return false;
  const std::string alone = encoded(character);
  // Full-width marks are ordinary punctuation where they are used, whatever the tokenizer does. It
  // also takes some letters apart, such as Thai's ำ.
  const bool full_width = character.code > 0xFF00 && character.code < 0xFF66;
  return tokenizer_.find(alone) ||
         ((full_width || character.letter()) && !rules_.has_own_rules() && tokenizes(alone));
}

bool Lexicon::reads(std::string_view text) const {
  if (closed_) return tokenizes(text);
  return !any_code_point(text, [&](CodePoint c) { return !reads(c); });
}

std::string Lexicon::plain_spelling(std::string_view text) const {
  std::string plain;
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    const std::string_view written = c.range().of(text);
    if (reads(c)) {
      plain += written;
    } else if (rules_.plain_letters.has(written)) {
      plain += rules_.plain_letters.value(written);
    } else {
      const std::string parts = taken_apart(written);
      plain += parts.substr(0, skip_back(parts, parts.size(), is_accent));
    }
  }
  return reads(plain) ? plain : std::string();
}

float Lexicon::score(std::string_view word) const {
  constexpr float kUnreadable = -1000;
  return reads(word) ? tokenizer_.score(word) : kUnreadable;
}

std::size_t Lexicon::count_tokens(std::string_view text) const {
  return tokenizer_.encode(text).ids.size();
}

}  // namespace regard
