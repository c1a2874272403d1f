// Where sentences end.
#pragma once

#include <string_view>
#include <vector>

#include "base/range.h"

namespace regard {

// The sentences of `text`, in order, without the spaces between them. `language` is a code such
// as "en"; one with no rules file gets the rules that hold for most languages.
std::vector<Range> split_sentences(std::string_view text, std::string_view language);

// Whether a sentence ends with `text`, given the text that comes `next` (empty if none does).
bool ends_sentence(std::string_view text, std::string_view next, std::string_view language);

}  // namespace regard
