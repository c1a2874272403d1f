#include "prepare/calibration.h"

#include <algorithm>
#include <mutex>
#include <random>

#include "decode/batch.h"
#include "model/int8/int8_weights.h"

namespace regard {
namespace {

class StateRecorder : public Int8Weights {
 public:
  using Int8Weights::Int8Weights;

  std::unique_ptr<OutputHead> output_head(const OutputSpec& spec) override {
    return std::make_unique<Head>(Int8Weights::output_head(spec), *this);
  }

  std::mutex mutex;
  std::vector<std::vector<float>> states;

 private:
  struct Head : OutputHead {
    std::unique_ptr<OutputHead> inner;
    StateRecorder& owner;

    Head(std::unique_ptr<OutputHead> head, StateRecorder& recorder)
        : inner(std::move(head)), owner(recorder) {}

    std::vector<std::vector<Candidate>> operator()(const Matrix& hidden,
                                                   std::span<const Ask> asks) const override {
      for (int r = 0; r < hidden.rows(); ++r) {
        const std::lock_guard lock(owner.mutex);
        owner.states.emplace_back(hidden[r], hidden[r] + hidden.columns());
      }
      return (*inner)(hidden, asks);
    }
  };
};

}  // namespace

std::vector<SearchRequest> calibration_requests(const Description& model, int count) {
  std::mt19937 random(1);
  const Tokenizer& tokenizer = *model.tokenizers.source;
  std::vector<SearchRequest> requests(count);
  for (int i = 0; i < count; ++i) {
    std::vector<int>& source = requests[i].source;
    source = model.prompt_ids(model.profile.pairs[i % model.profile.pairs.size()]);
    for (std::size_t words = 4 + random() % 16; words > 0; --words) {
      const double share = random() / 0x1p32;  // vocabularies are sorted by falling frequency
      const int id = static_cast<int>(share * share * share * tokenizer.size());
      if (!tokenizer.piece(id).starts_with("<")) source.push_back(id);
    }
    source.resize(std::min<std::size_t>(source.size(), model.config.max_positions - 1));
    source.push_back(model.config.end_token);
  }
  return requests;
}

std::vector<std::vector<float>> final_hidden_states(const Config& config, const Blobs& blobs,
                                                    std::span<const SearchRequest> requests,
                                                    const std::function<void()>& on_searched) {
  StateRecorder recorder(blobs);
  search_all(Transformer(config, recorder), requests,
             [&](std::size_t, const std::vector<Hypothesis>&) {
               const std::lock_guard lock(recorder.mutex);
               on_searched();
             });
  std::ranges::sort(recorder.states);
  return std::move(recorder.states);
}

}  // namespace regard
