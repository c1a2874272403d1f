// Which text of an output's entry translates which of the source's, in a plural, an array or a
// unit of several segments.
#pragma once

#include <cstdint>
#include <map>

#include "formats/catalogues/catalogue.h"

namespace regard {

using TextMatches = std::map<std::size_t, std::size_t>;  // the output's index, by the source's

// Plural forms are matched by their names, and other texts by their places, if they are as many.
TextMatches match_texts(const CatalogueEntry& source, const CatalogueEntry& output);
// The same after the source has changed. `old_hashes` are those of the texts that it had.
TextMatches match_unchanged_texts(const CatalogueEntry& source, const CatalogueEntry& output,
                                  std::span<const std::uint64_t> old_hashes);
bool lacks_a_text(const CatalogueEntry& source, const CatalogueEntry& output);

}  // namespace regard
