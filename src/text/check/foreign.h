// Text that is not in the language that it should be in. The model would make something up for it.
#pragma once

#include <string>
#include <string_view>

#include "text/language.h"
#include "text/language_tag.h"

namespace regard {

// The code of the text's language if that is surely not `expected`; else empty. A few words are
// seldom enough to be sure.
std::string other_language(std::string_view text, const LanguageRules& expected);

struct LanguageGuess {
  std::string code;
  int percent = 0;  // of the text that is in that language; 0 if the language is only assumed
};

// It is `likeliest` unless the text shows otherwise.
LanguageGuess guess_language(std::string_view text, const LanguageRules& likeliest);

}  // namespace regard
