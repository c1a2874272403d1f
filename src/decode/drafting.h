// Speculative decoding (Leviathan et al., 2023). A step of a large model takes about as long for a
// few tokens as for one, since it waits for its weights. So a small model guesses the next few, and
// the large one reads them all in one step. The search keeps those that it would have chosen.
#pragma once

#include "model/transformer.h"

namespace regard {

struct DraftRequest {
  const Transformer* model;  // it has the large model's tokens
  std::vector<int> source;   // with its own prompt
};

// The small model's side of one search.
class Drafter {
 public:
  explicit Drafter(const DraftRequest& request);

  // Catches up with what the search has written, and allows at most `room` guesses after that.
  void follow(std::span<const int> written, int room);
  std::vector<int> take_guesses() { return std::exchange(guesses_, {}); }

  // Has each of them guess, in shared steps of their one model, for as long as it seems worth it.
  static void guess(std::vector<Drafter*> drafters);

 private:
  const Transformer* model_;
  Sequence sequence_;
  std::vector<int> tokens_;  // the written ones, then the guesses; the model has read the first few
  std::vector<int> guesses_;
  int room_ = 0;
  float confidence_ = 0;  // the log-probability of all the guesses
};

}  // namespace regard
