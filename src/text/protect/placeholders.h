// The parts of a text that are meant for a program, and must come through as they are.
#pragma once

#include <string_view>
#include <vector>

#include "regard/range.h"

namespace regard {

// printf, {brace}, {{mustache}}, ${shell}, $1 and :name placeholders; in order and disjoint.
std::vector<Range> find_placeholders(std::string_view text);

// The end of the directive whose % is at `position`, in a text that is known to be a printf format.
std::size_t skip_directive(std::string_view text, std::size_t position);

// The placeholders, and URLs, addresses, paths, tags and code; in order and disjoint. In a text
// that is `unspaced`, as Chinese is, its own words touch them and are left out.
std::vector<Range> find_literals(std::string_view text, bool unspaced = false);

// Of a literal: whether a program will put a number in its place, as with %d and {count}.
bool stands_for_number(std::string_view literal);

// Whether it is known by its position, as %s, {} and </b> are, and so may not pass another such.
bool keeps_its_order(std::string_view literal);

// Whether the model can read it as a name: iPhone, example.org.
bool reads_as_name(std::string_view literal);

}  // namespace regard
