#include "documents/update/entry_texts.h"

#include <algorithm>

#include "documents/update/digest.h"

namespace regard {

TextMatches match_texts(const CatalogueEntry& source, const CatalogueEntry& output) {
  TextMatches matches;
  const bool are_plurals =
      source.forms.size() == source.texts.size() && output.forms.size() == output.texts.size();
  for (std::size_t i = 0; i < source.texts.size(); ++i) {
    if (are_plurals) {
      const auto form = std::ranges::find(output.forms, source.forms[i]);
      if (form != output.forms.end()) matches[i] = form - output.forms.begin();
    } else if (source.texts.size() == output.texts.size()) {
      matches[i] = i;
    }
  }
  return matches;
}

TextMatches match_unchanged_texts(const CatalogueEntry& source, const CatalogueEntry& output,
                                  std::span<const std::uint64_t> old_hashes) {
  TextMatches matches;
  if (!source.forms.empty()) {
    matches = match_texts(source, output);
    std::erase_if(matches, [&](const auto& match) {
      return std::ranges::count(old_hashes, stable_hash(source.texts[match.first])) == 0;
    });
  } else if (old_hashes.size() == output.texts.size()) {
    std::multimap<std::uint64_t, std::size_t> unused;
    for (std::size_t i = 0; i < old_hashes.size(); ++i) unused.emplace(old_hashes[i], i);
    for (std::size_t i = 0; i < source.texts.size(); ++i) {
      const auto [first, end] = unused.equal_range(stable_hash(source.texts[i]));
      if (first != end) matches[i] = unused.extract(first).mapped();
    }
  }
  return matches;
}

bool lacks_a_text(const CatalogueEntry& source, const CatalogueEntry& output) {
  return std::ranges::any_of(match_texts(source, output), [&](const auto& match) {
    return !source.texts[match.first].empty() && output.texts[match.second].empty();
  });
}

}  // namespace regard
