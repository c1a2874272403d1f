#include "decode/drafting.h"

#include <algorithm>

namespace regard {
namespace {

constexpr int kMostGuesses = 11;
// Once the guesses are this unlikely to be all right, another is not worth its step.
constexpr float kLeastConfidence = -1.2F;

}  // namespace

Drafter::Drafter(const DraftRequest& request) : model_(request.model) {
  const Transformer::Admission admission{request.source};
  sequence_ = model_->admit({&admission, 1}).front();
}

void Drafter::follow(std::span<const int> written, int room) {
  const auto agreed = std::mismatch(tokens_.begin(), tokens_.end(), written.begin(), written.end());
  sequence_.take_back_to(static_cast<int>(std::min(
      {agreed.first - tokens_.begin(), std::ssize(sequence_.rows), std::ssize(written) - 1})));
  tokens_.assign(written.begin(), written.end());
  room_ = std::min<int>(
      {room, kMostGuesses, model_->config().max_positions - static_cast<int>(written.size())});
  confidence_ = 0;
}

void Drafter::guess(std::vector<Drafter*> drafters) {
  const auto is_done = [](const Drafter* drafter) {
    return std::ssize(drafter->guesses_) >= drafter->room_ ||
           drafter->confidence_ < kLeastConfidence;
  };
  while (std::erase_if(drafters, is_done), !drafters.empty()) {
    const Transformer& model = *drafters.front()->model_;
    std::vector<Transformer::Feed> feeds;
    feeds.reserve(drafters.size());
    for (Drafter* drafter : drafters) {
      feeds.push_back({&drafter->sequence_,
                       std::span(drafter->tokens_).subspan(drafter->sequence_.rows.size())});
    }
    const Matrix hidden = model.feed(feeds);
    Matrix last(static_cast<int>(feeds.size()), hidden.columns());
    for (std::size_t i = 0, row = 0; i < feeds.size(); ++i) {
      row += feeds[i].tokens.size();
      std::copy_n(hidden[row - 1], hidden.columns(), last[i]);
    }
    const auto answers = model.candidates(last, std::vector<TopK>(feeds.size()));
    for (std::size_t i = 0; i < drafters.size(); ++i) {
      Drafter& drafter = *drafters[i];
      if (answers[i].empty() || answers[i].front().token == model.config().end_token) {
        drafter.room_ = 0;
        continue;
      }
      drafter.tokens_.push_back(answers[i].front().token);
      drafter.guesses_.push_back(answers[i].front().token);
      drafter.confidence_ += answers[i].front().log_probability;
    }
  }
}

}  // namespace regard
