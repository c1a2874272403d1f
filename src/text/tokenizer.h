// Text to token ids and back, through sentencepiece, with each token's place in the text.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "regard/range.h"

namespace regard {

struct TokenizedText {
  std::string text;
  std::vector<int> ids;
  std::vector<Range> ranges;  // in `text`, one for each id; a word's first may hold its space
};

// One language's side of a model. Safe to call from several threads.
class Tokenizer {
 public:
  // `vocabulary` is a vocab.json that numbers the pieces; when empty, sentencepiece's ids are used.
  // `added_tokens` numbers, in the same form, tokens that are taken whole wherever they occur.
  Tokenizer(std::string_view sentencepiece_model, std::string_view vocabulary,
            std::string_view file_name = "spiece.model", std::string_view added_tokens = "");
  ~Tokenizer();

  TokenizedText encode(std::string_view text) const;  // adds no end mark
  // An unknown token is written as " ⁇ ", as sentencepiece does.
  TokenizedText decode(std::span<const int> ids) const;

  int size() const;
  int unknown_id() const;
  std::string piece(int id) const;
  std::optional<int> find(std::string_view piece) const;
  // The log-probability of the text's pieces: higher for spellings that the model saw more often.
  float score(std::string_view text) const;
  // The ids of the pieces that this side writes.
  std::vector<int> commonest_first() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Tokenizers {
  std::shared_ptr<const Tokenizer> source;
  std::shared_ptr<const Tokenizer> target;  // the same object, in T5

  // `files` are a checkpoint's tokenizer files, by name.
  static Tokenizers from_files(const std::map<std::string, std::string>& files);
};

}  // namespace regard
