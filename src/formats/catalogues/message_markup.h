// The light markup of catalogues: the links and emphasis of Markdown, reStructuredText and wikis.
#pragma once

#include <map>

#include "formats/splice/pieces.h"

namespace regard {

// Each piece by where it starts. Its bytes are of `text`.
std::map<std::size_t, Piece> find_light_markup(std::string_view text);

}  // namespace regard
