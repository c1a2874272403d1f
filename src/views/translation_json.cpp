#include "views/translation_json.h"

#include <cmath>

#include "base/unicode.h"

namespace regard {
namespace {

using Json = nlohmann::ordered_json;

// `ranges` are in order, so each offset is counted on from the one before.
Json in_characters(std::string_view text, std::span<const Range> ranges) {
  std::size_t bytes = 0, characters = 0;
  const auto advance_to = [&](std::size_t offset) {
    offset = std::max(offset, bytes);
    return characters += count_characters(Range{std::exchange(bytes, offset), offset}.of(text));
  };
  Json pairs = Json::array();
  for (const Range range : ranges)
    pairs.push_back(std::array{advance_to(range.begin), advance_to(range.end)});
  return pairs;
}

}  // namespace

double rounded_confidence(const Translation& translation) {
  return std::round(translation.confidence * 1e4) / 1e4;
}

Json warnings_json(const Translation& translation) {
  Json warnings = Json::array();
  for (const auto& [kind, message] : translation.warnings)
    warnings.push_back({{"kind", kind}, {"message", message}});
  return warnings;
}

Json warnings_json(const TranslatedDocument& document) {
  Json warnings = Json::array();
  for (const auto& [line, warning] : document.warnings)
    warnings.push_back({{"kind", warning.kind}, {"message", warning.message}, {"line", line}});
  return warnings;
}

Json alignment_json(const Translation& translation) {
  const Alignment& alignment = translation.alignment;
  Json links = Json::array();
  for (const WordLink link : alignment.links) links.push_back(std::array{link.source, link.target});
  std::vector<Range> sentences;
  for (const Pass& pass : translation.passes) sentences.push_back(pass.source);
  return {{"source", in_characters(alignment.source, alignment.source_words)},
          {"target", in_characters(alignment.target, alignment.target_words)},
          {"links", links},
          {"sentences", in_characters(alignment.source, sentences)}};
}

}  // namespace regard
