// Where words and lines end in scripts that write no spaces, by ICU's rules and dictionaries.
#pragma once

#include <string_view>
#include <vector>

namespace regard {

// Where each word of the text ends, in order. The last is the text's own end.
std::vector<std::size_t> word_ends(std::string_view text);

// The places beside such a script, and beside no space, where a line may end without parting a
// word.
std::vector<std::size_t> unspaced_line_ends(std::string_view text);

}  // namespace regard
