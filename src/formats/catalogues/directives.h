// printf's directives may change places in a translation only if they are numbered.
#pragma once

#include <optional>
#include <string>

namespace regard {

// "%s has %d" as "%1$s has %2$d", if that can be done and could matter.
std::optional<std::string> with_numbers(std::string text);
// Takes the numbers out again if the translation left the directives in order.
std::string without_needless_numbers(const std::string& text);

}  // namespace regard
