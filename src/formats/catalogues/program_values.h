// A catalogue also holds values that only its program reads: paths, date patterns, class names.
#pragma once

#include <string_view>

namespace regard {

// By the value's shape and, where that could be a label's too, by its key. `language` is the
// value's.
bool is_for_program(std::string_view key, std::string_view value, std::string_view language);

}  // namespace regard
