// One pass through the model, with the user's words around it: what every view draws.
#pragma once

#include <string>
#include <vector>

#include "align/words.h"
#include "regard/translator.h"

namespace regard {

struct Sentence {
  std::size_t line = 1;
  const Translation* whole = nullptr;  // of the line
  const Pass* pass = nullptr;
  std::string_view source;        // this pass's part of the user's text
  std::string_view translation;   // and of the translation
  std::size_t source_offset = 0;  // where `source` starts in the line
  WordRun source_words;           // the two parts, in whole->alignment
  WordRun target_words;
  std::vector<std::string> source_tokens;  // every encoder input
  std::vector<std::string> target_tokens;  // every decoder input

  const std::vector<std::string>& queries(AttentionKind kind) const {
    return kind == AttentionKind::encoder ? source_tokens : target_tokens;
  }
  const std::vector<std::string>& keys(AttentionKind kind) const {
    return kind == AttentionKind::decoder ? target_tokens : source_tokens;
  }
};

// A sentence for each pass; they point into `source` and `translation`. Text that bypassed the
// model, such as a list mark, is shown with the nearest pass.
std::vector<Sentence> sentences_of(const Model& model, std::size_t line, std::string_view source,
                                   const Translation& translation);

// One text with its words aligned, and perhaps with a translation to read in place of finding one.
Translation translate_aligned(const Translator& translator, const std::string& text,
                              const std::optional<std::string>& target,
                              const std::stop_token& stop);

}  // namespace regard
