// Beam search for one sentence. Greedy decoding is a beam of one, and forced decoding is a beam of
// one that is told each token.
#pragma once

#include <optional>
#include <vector>

#include "decode/drafting.h"
#include "decode/steering.h"

namespace regard {

struct SearchRequest {
  std::vector<int> source;  // with its end mark
  int beam = 1;
  std::optional<std::vector<int>> forced{};  // the output, without an end mark
  AttentionObserver* observer = nullptr;
  std::vector<Example> examples{};            // to steer by
  std::shared_ptr<const StateSpace> space{};  // needed with examples
  bool prune = false;                         // drop the beams that fall far behind the best
  std::optional<DraftRequest> draft{};        // may speed up a greedy search, and never changes it
};

struct Hypothesis {
  std::vector<int> tokens;               // the decoder's inputs: the start token, then the output
  std::vector<float> log_probabilities;  // of each output token, then of the end mark if reached
  std::vector<int> steps;                // AttentionEvent::step of each token that was fed
  float score = 0;                       // the sum of log_probabilities
  bool cut = false;                      // it reached the length limit

  float mean_score() const { return score / static_cast<float>(log_probabilities.size()); }
};

// Throws unless the encoder or decoder, `stack`, can read this sequence.
void check_tokens(std::span<const int> ids, const Config& config, const StackConfig& stack);

class Search {
 public:
  Search(const SearchRequest& request, Sequence start, const Transformer& model);

  // For a greedy search that has a draft model; else null. Its guesses go into the next step.
  Drafter* drafter();
  void stop_drafting();

  // Appends what each live beam feeds the model next, and which candidates it wants back after each
  // token fed.
  void prepare_step(std::vector<Transformer::Feed>& feeds, std::vector<TopK>& wanted);
  // Takes the model's answers to those, and the rows of `hidden` from `first_row` on that they came
  // from.
  void advance(std::span<std::vector<Candidate>> answers, const Matrix& hidden, int first_row);

  std::size_t live_beams() const { return beams_.size(); }
  // Once no beam is live: at most `beam` hypotheses, by falling mean log-probability.
  std::vector<Hypothesis> results();

 private:
  struct Beam {
    Sequence sequence;
    Hypothesis hypothesis;
  };

  // Adds one token, given an answer for each live beam.
  void extend(std::span<std::vector<Candidate>> answers, const Matrix& hidden, int first_row);
  void drop_rejoined_beams();
  float score_to_keep_up_with(float best_extension) const;

  const SearchRequest* request_;
  int end_token_;
  int max_tokens_;
  std::optional<Steering> steering_;
  bool may_draft_;
  std::optional<Drafter> drafter_;
  std::vector<int> fed_;  // in a drafted step: the last token, then the guesses
  int length_ = 0;
  std::vector<Beam> beams_;
  std::vector<Hypothesis> finished_;
};

}  // namespace regard
