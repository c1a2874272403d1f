#include "formats/tables/equalities.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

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
  // People's words come first, and then those of an earlier output.
  std::vector<std::size_t> order(segments.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::pair(translations[i].origin != Origin::memory,
                     translations[i].origin != Origin::both);
  });
  for (const std::size_t i : order) {
    const Source& source = segments[i];
    const std::string key = folded(source.text);
    Translation& translation = translations[i];
    if (!cells.contains(key)) continue;
    // A remembered translation stands even if another text has the same words.
    if (translation.origin == Origin::memory) {
      known.sources.try_emplace(folded(translation.text), key);
      known.translations.try_emplace(key, translation.text);
      continue;
    }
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

// People's words may still join two texts, or part one.
void warn_of_clashes(const CellTexts& cells, std::span<const Source> segments,
                     std::span<const Translation> translations, Written& written) {
  std::map<std::string, std::string> sources, targets;
  std::set<std::string> named;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const std::string source = folded(segments[i].text), target = folded(translations[i].text);
    if (!cells.contains(source)) continue;
    const bool joins = sources.try_emplace(target, source).first->second != source;
    const bool parts = targets.try_emplace(source, target).first->second != target;
    if ((!joins && !parts) || !named.insert(target).second) continue;
    const std::string message = fmt::format(
        "totals may change, since '{}' {}", translations[i].text,
        joins ? "now stands for two different texts" : "is one of two translations of one text");
    written.warnings.push_back({segments[i].line, {"formula", message}});
  }
}

}  // namespace

void keep_equalities(Package& workbook, const std::vector<std::span<Cell>>& sheets,
                     Formulas formulas) {
  if (!formulas.compare()) return;
  CellTexts texts;
  Cell first_held{};
  std::size_t held = 0;
  for (const std::span<Cell> sheet : sheets) {
    for (const Cell& cell : sheet) {
      if (!cell.is_text) continue;
      const auto [text, is_new] = texts.try_emplace(folded(cell.text));
      text->second.insert(cell.column);
      if (is_new && cell.is_held && ++held == 1) first_held = cell;
    }
  }
  workbook.revise = [texts = std::move(texts), first_held, held,
                     shared = std::make_shared<Formulas>(std::move(formulas))](
                        auto segments, auto translations, Written& written) {
    revise(texts, *shared, segments, translations, written);
    warn_of_clashes(texts, segments, translations, written);
    if (held == 0) return;
    const std::string message =
        fmt::format("formulas may depend on '{}', which stays as it is (such texts: {})",
                    first_held.text, held);
    written.warnings.push_back({first_held.row + 1, {"untranslated", message}});
  };
}

}  // namespace regard
