// From the user's words to the model's tokens, and from two words to the heads that link them.
#pragma once

#include "views/head_choice.h"
#include "views/sentence.h"

namespace regard {

enum class Side { source, target };

inline Side side_of_queries(AttentionKind kind) {
  return kind == AttentionKind::encoder ? Side::source : Side::target;
}
inline Side side_of_keys(AttentionKind kind) {
  return kind == AttentionKind::decoder ? Side::target : Side::source;
}

// The positions of the tokens that spell some bytes of the user's text, or of its translation.
std::vector<int> tokens_at(const Sentence& sentence, Side side, Range bytes);
// The same for a word in any case, a token, or a position. "the#2" is the second "the". None if
// the sentence has no such thing.
std::vector<int> tokens_named(const Sentence& sentence, Side side, std::string_view name);
// For a message: "0 <pad>, 1 ▁Elle".
std::string token_listing(const Sentence& sentence, Side side);

struct Link {
  AttentionKind kind{};
  std::vector<int> queries;
  std::vector<int> keys;
};

// With no `kind`, it is the first in which `query` can look at `key`. Else a UsageError.
Link link_between(const Sentence& sentence, const std::string& query, const std::string& key,
                  std::optional<AttentionKind> kind);

struct RankedHead {
  Head head;
  float weight = 0;  // that a token of the query gives to all the tokens of the key, on average
};

// Every head of the link's kind, strongest first.
std::vector<RankedHead> rank_heads(const Model& model, const Sentence& sentence, const Link& link);

}  // namespace regard
