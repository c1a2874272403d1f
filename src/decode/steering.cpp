#include "decode/steering.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/tensors/eigen.h"

namespace regard {
namespace {

constexpr std::size_t kNeighbours = 4;
constexpr float kTemperature = 0.2F;
constexpr float kLeastStateCosine = 0.5F;  // from here to 1, the examples' share grows from 0 to 1
constexpr float kMostAttentionElsewhere = 0.2F;

// Finds the target tokens that translate words which the sentence does not have. Without them,
// "Enable sound" can lend "Disable sound" its word for sound, and not its verb.
class OtherWordFinder : public AttentionObserver {
 public:
  OtherWordFinder(const Example& example, std::span<const HeadIndex> heads)
      : example_(example), heads_(heads), on_words_(example.target.size()), on_others_(on_words_) {}

  void observe(const AttentionEvent& event) override {
    if (event.kind != AttentionKind::cross || event.stage != AttentionStage::weights) return;
    for (const HeadIndex head : heads_) {
      for (int i = 0; i < event.columns && head.layer == event.layer; ++i) {
        const float weight = event.row(head.head)[i];
        on_words_[event.position] += example_.words[i] != Example::Word::none ? weight : 0;
        on_others_[event.position] += example_.words[i] == Example::Word::other ? weight : 0;
      }
    }
  }

  bool is_other(std::size_t position) const {
    return on_others_[position] > kMostAttentionElsewhere * on_words_[position];
  }

 private:
  const Example& example_;
  std::span<const HeadIndex> heads_;
  std::vector<float> on_words_;  // for each target token
  std::vector<float> on_others_;
};

// The hidden state after each target token of each example: [tokens, width].
Matrix read_examples(const Transformer& model, std::span<const Example> examples,
                     std::span<OtherWordFinder> observers) {
  std::vector<Transformer::Admission> admissions;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    admissions.push_back({examples[i].source, observers.empty() ? nullptr : &observers[i]});
  }
  std::vector<Sequence> sequences = model.admit(admissions);
  std::vector<Transformer::Feed> feeds;
  for (std::size_t i = 0; i < examples.size(); ++i)
    feeds.push_back({&sequences[i], examples[i].target});
  return model.feed(feeds);
}

}  // namespace

StateSpace StateSpace::of(const Transformer& model, std::span<const Example> sample,
                          std::vector<HeadIndex> alignment_heads) {
  const auto width = static_cast<std::size_t>(model.config().width);
  StateSpace space{std::vector<float>(width), std::vector<float>(width, 1),
                   std::move(alignment_heads)};
  if (sample.empty()) return space;
  const Matrix states = read_examples(model, sample, {});
  const Eigen::RowVectorXf mean = as_eigen(states).colwise().mean();
  const Eigen::RowVectorXf variance =
      (as_eigen(states).rowwise() - mean).cwiseAbs2().colwise().mean();
  // With few states a variance may be near zero by chance, so each is drawn towards a typical one.
  const float typical = std::exp((variance.array() + 1e-20F).log().mean());
  const float prior = 8 * typical / static_cast<float>(states.rows());
  for (std::size_t i = 0; i < width; ++i) {
    space.mean[i] = mean[static_cast<Eigen::Index>(i)];
    space.inverse_deviation[i] = 1 / std::sqrt(variance[static_cast<Eigen::Index>(i)] + prior);
  }
  return space;
}

Steering::Steering(const Transformer& model, std::span<const Example> examples,
                   const StateSpace& space)
    : space_(&space) {
  std::vector<OtherWordFinder> finders;
  finders.reserve(examples.size());
  for (const Example& example : examples) finders.emplace_back(example, space.alignment_heads);
  const Matrix states = read_examples(model, examples, finders);
  int row = 0;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    const std::vector<int>& target = examples[i].target;
    // The end mark is never lent: an example must not cut a longer sentence short.
    for (std::size_t next = 1; next <= target.size(); ++next, ++row) {
      if (next == target.size() || finders[i].is_other(next)) continue;
      append_key(states[row], keys_);
      tokens_.push_back(target[next]);
    }
  }
}

void Steering::append_key(const float* hidden, std::vector<float>& keys) const {
  const Eigen::Map<const Eigen::RowVectorXf> state(hidden, std::ssize(space_->mean));
  const Eigen::RowVectorXf key = (state - as_eigen(space_->mean))
                                     .cwiseProduct(as_eigen(space_->inverse_deviation))
                                     .normalized();
  keys.insert(keys.end(), key.begin(), key.end());
}

void Steering::steer(const float* hidden, std::vector<Candidate>& candidates) const {
  std::vector<float> query;
  append_key(hidden, query);
  std::vector<std::pair<float, int>> nearest;  // cosines, with their tokens
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    const Eigen::Map<const Eigen::RowVectorXf> key(&keys_[i * query.size()], std::ssize(query));
    nearest.emplace_back(key.dot(as_eigen(query)), tokens_[i]);
  }
  std::ranges::sort(nearest, std::greater());
  nearest.resize(std::min(nearest.size(), kNeighbours));
  if (nearest.empty() || !(nearest.front().first > kLeastStateCosine)) return;

  // p = (1 - share) · the model's + share · softmax(cosines / temperature)
  const float best = nearest.front().first;
  const float share = std::min((best - kLeastStateCosine) / (1 - kLeastStateCosine), 0.99F);
  float sum = 0;
  for (auto& [cosine, token] : nearest) sum += cosine = std::exp((cosine - best) / kTemperature);
  for (Candidate& candidate : candidates) candidate.log_probability += std::log1p(-share);
  for (const auto& [weight, token] : nearest) {
    auto same = std::ranges::find(candidates, token, &Candidate::token);
    if (same == candidates.end()) same = candidates.insert(same, {token, kBannedLogit});
    same->log_probability =
        std::log(std::exp(same->log_probability) + share * weight / sum + 1e-30F);
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::log_probability);
}

}  // namespace regard
