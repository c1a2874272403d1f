// Using a translation that was made without the model.
#pragma once

#include "regard/translation.h"

namespace regard {

// Where each of the source's `keep` parts is in `target`. None if one is missing, or if two that
// differ cannot be told apart.
std::optional<std::vector<Range>> find_kept(const Source& source, std::string_view target);

}  // namespace regard
