// Translations that people have made, as pairs of plain texts.
#pragma once

#include <filesystem>

#include "formats/catalogues/gettext.h"
#include "formats/document.h"

namespace regard {

// A TMX, PO or TSV file, by its extension. An Error if it has no pair in these languages.
std::vector<TextPair> read_pairs(const std::filesystem::path& path, const Languages& languages);

// A catalogue's message and its translation, whole and as the segments that they are read as.
void add_pair(std::string source, std::string target, std::vector<TextPair>& pairs);
// Nothing of a fuzzy entry.
void add_pairs(const PoEntry& entry, std::vector<TextPair>& pairs);

}  // namespace regard
