// The parts of a text that are meant for a program, not a reader, and must come through as they
// are.
#pragma once

#include <string_view>
#include <vector>

#include "base/range.h"

namespace regard {

// printf, {brace}, {{mustache}} and ${shell} placeholders; in order and disjoint.
std::vector<Range> find_placeholders(std::string_view text);

// Those, and URLs, addresses, paths, tags and code; in order and disjoint.
std::vector<Range> find_literals(std::string_view text);

}  // namespace regard
