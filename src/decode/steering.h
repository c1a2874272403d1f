// Steering a search by examples, after SK-MT (Dai et al., 2023). The decoder reads each example's
// translation, and each of its hidden states is kept with the token that came next. Where the
// search reaches a state like one of those, that token becomes likelier.
#pragma once

#include "model/transformer.h"
#include "regard/attention.h"

namespace regard {

struct Example {
  enum class Word : char { none, shared, other };  // whether the sentence being translated has it

  std::vector<int> source;  // with its end mark
  std::vector<Word> words;  // for each of those
  std::vector<int> target;  // the start token first, and no end mark
};

// A few dimensions of a hidden state dwarf the others, so states are compared as z-scores.
struct StateSpace {
  static StateSpace of(const Transformer& model, std::span<const Example> sample,
                       std::vector<HeadIndex> alignment_heads);

  std::vector<float> mean;
  std::vector<float> inverse_deviation;
  std::vector<HeadIndex> alignment_heads;
};

class Steering {
 public:
  // The model's own candidates that are needed, beyond the search's.
  static constexpr int kMoreCandidates = 4;

  Steering(const Transformer& model, std::span<const Example> examples, const StateSpace& space);

  // Mixes the examples' tokens into the model's `candidates` for the state `hidden`.
  void steer(const float* hidden, std::vector<Candidate>& candidates) const;

 private:
  void append_key(const float* hidden, std::vector<float>& keys) const;

  const StateSpace* space_;
  std::vector<float> keys_;  // [tokens, width], each of length 1
  std::vector<int> tokens_;
};

}  // namespace regard
