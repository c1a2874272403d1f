#include "views/sentence.h"

#include <algorithm>

namespace regard {
namespace {

// From where pass `index` starts to where the next one does, without white space at the ends.
Range part_of(std::string_view text, std::span<const Pass> passes, std::size_t index,
              Range Pass::*side) {
  const Range own = passes[index].*side;
  const std::size_t next =
      index + 1 < passes.size() ? (passes[index + 1].*side).begin : text.size();
  Range part{index == 0 ? 0 : own.begin, std::max(own.end, next)};
  if (passes.size() == 1) return part;
  const auto is_space = [](char byte) { return byte == ' ' || byte == '\t' || byte == '\n'; };
  while (!part.empty() && is_space(text[part.begin])) ++part.begin;
  while (!part.empty() && is_space(text[part.end - 1])) --part.end;
  return part;
}

}  // namespace

std::vector<Sentence> sentences_of(const Model& model, std::size_t line, std::string_view source,
                                   const Translation& translation) {
  std::vector<Sentence> sentences;
  for (std::size_t index = 0; index < translation.passes.size(); ++index) {
    const Pass& pass = translation.passes[index];
    const Range read = part_of(source, translation.passes, index, &Pass::source);
    const Range written = part_of(translation.text, translation.passes, index, &Pass::translation);
    sentences.push_back({
        .line = line,
        .whole = &translation,
        .pass = &pass,
        .source = read.of(source),
        .translation = written.of(translation.text),
        .source_offset = read.begin,
        .source_words = words_overlapping(translation.alignment.source_words, read),
        .target_words = words_overlapping(translation.alignment.target_words, written),
        .source_tokens = model.source_tokens(pass),
        .target_tokens = model.target_tokens(pass),
    });
  }
  return sentences;
}

Translation translate_aligned(const Translator& translator, const std::string& text,
                              const std::optional<std::string>& target,
                              const std::stop_token& stop) {
  constexpr WordBreaks kBreaks = WordBreaks::punctuation;
  if (!target) return std::move(translator.translate_by_line({&text, 1}, kBreaks, stop).front());
  return translator.submit({{.text = text, .align = kBreaks, .target = target}}, stop)
      .front()
      .get();
}

}  // namespace regard
