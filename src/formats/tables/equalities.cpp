#include "formats/tables/equalities.h"

#include <fmt/format.h>

#include <algorithm>

namespace regard {
namespace {

// All the keys are folded.
struct Equalities {
  std::map<std::string, std::string> sources;       // by the text that stands for them
  std::map<std::string, std::string> translations;  // by their sources

  // False if the translation already stands for another source.
  bool claim(const std::string& source, const std::string& translation) {
    if (sources.try_emplace(folded(translation), source).first->second != source) return false;
    translations.try_emplace(source, translation);
    return true;
  }
};

// Each folded text, and the columns that have it.
using CellTexts = std::map<std::string, std::set<int>>;

void revise(const CellTexts& cells, const Formulas& formulas, std::span<const Source> segments,
            std::span<Translation> translations, Written& written) {
  Equalities known;
  // Each text holds its own place, so that it can always stay.
  for (const auto& [text, columns] : cells) known.sources.emplace(text, text);
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (translations[i].origin == Origin::memory)
      known.claim(folded(segments[i].text), translations[i].text);
  }
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const Source& source = segments[i];
    const std::string key = folded(source.text);
    Translation& translation = translations[i];
    if (translation.origin == Origin::memory || !cells.contains(key)) continue;
    const auto is_sought = [&](int column) {
      return formulas.depend_on({0, column, translation.text});
    };
    const auto earlier = known.translations.find(key);
    if (earlier != known.translations.end() && source.keep.empty() && source.spans.empty()) {
      if (folded(earlier->second) == folded(translation.text)) continue;
      translation = {.text = folded(earlier->second) == key ? source.text : earlier->second};
    } else if (std::ranges::none_of(cells.at(key), is_sought) &&
               known.claim(key, translation.text)) {
      continue;
    } else {
      const std::string message =
          fmt::format("left untranslated, since a formula could mistake '{}' for another text",
                      translation.text);
      written.warnings.push_back({source.line, {"untranslated", message}});
      translation = {.text = source.text, .kept = source.keep, .spans = source.spans};
      known.claim(key, source.text);
    }
    written.reworded[i] = translation.text;
  }
}

}  // namespace

void keep_equalities(Package& workbook, const std::vector<std::span<Cell>>& sheets,
                     Formulas formulas) {
  if (!formulas.compare()) return;
  CellTexts texts;
  for (const std::span<Cell> sheet : sheets) {
    for (const Cell& cell : sheet) {
      if (cell.is_text) texts[folded(cell.text)].insert(cell.column);
    }
  }
  workbook.revise = [texts = std::move(texts),
                     shared = std::make_shared<Formulas>(std::move(formulas))](
                        auto segments, auto translations, Written& written) {
    revise(texts, *shared, segments, translations, written);
  };
}

}  // namespace regard
