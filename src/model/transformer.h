// The whole model, as the search sees it. admit() encodes sentences, feed() runs the decoder, and
// candidates() finds the likeliest next tokens. Copying a Sequence forks a beam. Safe to call from
// several threads.
#pragma once

#include "model/decoder.h"
#include "model/encoder.h"

namespace regard {

// A translation under way.
struct Sequence {
  std::shared_ptr<SentenceCache> sentence;
  std::vector<int> rows;  // of the sentence's target cache, one for each token fed so far

  // Forgets all but the first `length` tokens, in a sentence that has this one sequence.
  void take_back_to(int length) {
    rows.resize(length);
    sentence->target_rows = length;
  }
};

class Transformer {
 public:
  struct Admission {
    std::span<const int> source;  // at most config().max_positions tokens
    AttentionObserver* observer = nullptr;
  };

  struct Feed {
    Sequence* sequence;
    std::span<const int> tokens;
  };

  Transformer(Config config, Weights& weights);

  const Config& config() const { return config_; }

  std::vector<Sequence> admit(std::span<const Admission> admissions) const;

  // Extends each sequence, and returns the hidden state after every token fed: [tokens, width].
  Matrix feed(std::span<const Feed> feeds) const;

  // The wanted candidates for the token after each hidden state.
  std::vector<std::vector<Candidate>> candidates(const Matrix& hidden,
                                                 std::span<const TopK> wanted) const {
    return (*output_head_)(hidden, wanted);
  }

  // Runs a whole pair at once, as in training, where only the mask hides the future. Returns
  // what feed() does.
  Matrix read_pair(std::span<const int> source, std::span<const int> target,
                   AttentionObserver* observer) const;

 private:
  Config config_;
  Encoder encoder_;
  Decoder decoder_;
  std::unique_ptr<OutputHead> output_head_;
  MakeKeyValues make_key_values_;
  std::vector<int> all_rows_;  // 0, 1, 2, ...; a source's rows are the first of these
};

OutputSpec output_spec(const Config& config);

}  // namespace regard
