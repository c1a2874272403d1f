#include "decode/search.h"

#include <algorithm>

#include "base/error.h"

namespace regard {
namespace {

// A pruned search drops a beam whose log-probability is this far below the best.
constexpr float kPruningMargin = 1.2F;

// Beams whose last tokens are the same, this many, will go on alike.
constexpr int kRejoinedTokens = 4;
constexpr int kMostLag = 3;

// If `behind` has just written what `ahead` wrote a few tokens ago, or now: how much better `ahead`
// was at that point. Results are ranked by their mean, so its fewer tokens are made up at that
// rate.
std::optional<float> lead_where_rejoined(const Hypothesis& ahead, const Hypothesis& behind) {
  float score = ahead.score;
  for (int lag = 0; lag <= kMostLag && lag + kRejoinedTokens < std::ssize(ahead.tokens); ++lag) {
    const auto last = behind.tokens.rbegin();
    if (std::equal(last, last + kRejoinedTokens, ahead.tokens.rbegin() + lag))
      return score + static_cast<float>(lag) * ahead.mean_score() - behind.score;
    score -= ahead.log_probabilities.rbegin()[lag];
  }
  return std::nullopt;
}

}  // namespace

void check_tokens(std::span<const int> ids, const Config& config, const StackConfig& stack) {
  const auto unknown = [&](int id) { return id < 0 || id >= stack.vocabulary; };
  if (ids.empty() || std::ssize(ids) > config.max_positions || std::ranges::any_of(ids, unknown)) {
    fail("the model reads from 1 to {} tokens of its own vocabulary", config.max_positions);
  }
}

Search::Search(const SearchRequest& request, Sequence start, const Transformer& model)
    : request_(&request),
      end_token_(model.config().end_token),
      // The limit comes from the sentence alone, so that a loop is cut the same in any batch.
      max_tokens_(
          request.forced
              ? model.config().max_positions
              : std::min<int>({model.config().max_output_tokens, model.config().max_positions - 1,
                               3 * static_cast<int>(request.source.size()) + 8})),
      may_draft_(request.draft && request.beam == 1 && !request.forced) {
  if (!request.examples.empty()) steering_.emplace(model, request.examples, *request.space);
  beams_.push_back({std::move(start), {}});
  beams_.back().hypothesis.tokens = {model.config().start_token};
}

Drafter* Search::drafter() {
  if (!may_draft_) return nullptr;
  if (!drafter_) drafter_.emplace(*request_->draft);
  drafter_->follow(beams_.front().hypothesis.tokens, max_tokens_ - length_ - 1);
  return &*drafter_;
}

void Search::stop_drafting() {
  may_draft_ = false;
  drafter_.reset();
}

void Search::prepare_step(std::vector<Transformer::Feed>& feeds, std::vector<TopK>& wanted) {
  // One more than the beam, since one of them may be the end mark; greedy stops there anyway.
  TopK top_k{request_->beam == 1 ? 1 : request_->beam + 1};
  if (steering_) top_k.k += Steering::kMoreCandidates;
  if (const auto& forced = request_->forced) {
    top_k = {1, length_ < std::ssize(*forced) ? (*forced)[length_] : end_token_};
  }
  fed_.clear();
  if (drafter_) {
    fed_ = drafter_->take_guesses();
    fed_.insert(fed_.begin(), beams_.front().hypothesis.tokens.back());
  }
  for (Beam& beam : beams_) {
    const std::span<const int> tokens =
        drafter_ ? std::span(fed_) : std::span(beam.hypothesis.tokens).last(1);
    feeds.push_back({&beam.sequence, tokens});
    wanted.insert(wanted.end(), tokens.size(), top_k);
  }
}

// The answer after a guess is the one that a later step would have given, so long as the search
// itself has chosen every guess so far.
void Search::advance(std::span<std::vector<Candidate>> answers, const Matrix& hidden,
                     int first_row) {
  if (fed_.empty()) return extend(answers, hidden, first_row);
  for (std::size_t i = 0; i < fed_.size(); ++i) {
    if (beams_.empty() || beams_.front().hypothesis.tokens.back() != fed_[i]) break;
    extend(answers.subspan(i, 1), hidden, first_row++);
  }
  if (!beams_.empty()) beams_.front().sequence.take_back_to(length_);
}

// Results are ranked by their mean, so one that has ended counts as if it had gone on as it was.
float Search::score_to_keep_up_with(float best_extension) const {
  float best = best_extension;
  for (const Hypothesis& ended : finished_) best = std::max(best, ended.mean_score() * length_);
  return best;
}

void Search::extend(std::span<std::vector<Candidate>> answers, const Matrix& hidden,
                    int first_row) {
  struct Extension {
    float score;
    std::size_t parent;
    Candidate candidate;
  };
  std::vector<Extension> extensions;
  for (std::size_t parent = 0; parent < beams_.size(); ++parent) {
    if (steering_) steering_->steer(hidden[first_row++], answers[parent]);
    for (const Candidate& candidate : answers[parent]) {
      extensions.push_back(
          {beams_[parent].hypothesis.score + candidate.log_probability, parent, candidate});
    }
  }
  if (extensions.empty()) fail("the model's numbers overflowed; its weights are damaged");
  std::ranges::stable_sort(extensions, std::greater(), &Extension::score);

  ++length_;
  const std::size_t width = request_->beam;
  const float least = score_to_keep_up_with(extensions.front().score) - kPruningMargin;
  std::vector<Beam> next;
  for (std::size_t rank = 0; rank < extensions.size() && next.size() < width; ++rank) {
    const auto& [score, parent, candidate] = extensions[rank];
    if (request_->prune && score < least) break;
    const bool ends = candidate.token == end_token_;
    const bool stops = ends || length_ == max_tokens_;
    if (stops && rank >= width) continue;

    Beam beam = width == 1 ? std::move(beams_[parent]) : beams_[parent];  // the fork
    Hypothesis& hypothesis = beam.hypothesis;
    if (!ends) hypothesis.tokens.push_back(candidate.token);
    hypothesis.log_probabilities.push_back(candidate.log_probability);
    hypothesis.score = score;
    if (stops) {
      hypothesis.cut = !ends;
      hypothesis.steps = std::move(beam.sequence.rows);
      hypothesis.steps.resize(length_);  // without any guesses that came after
      finished_.push_back(std::move(hypothesis));
    } else {
      next.push_back(std::move(beam));
    }
  }
  if (finished_.size() >= width) next.clear();
  beams_ = std::move(next);
  if (request_->prune) drop_rejoined_beams();
}

// Two beams that chose different words and then met again would stay as far apart to the end.
void Search::drop_rejoined_beams() {
  for (auto ahead = beams_.begin(); ahead != beams_.end(); ++ahead) {
    for (auto behind = beams_.begin(); behind != beams_.end(); ++behind) {
      const std::optional<float> lead =
          ahead == behind ? std::nullopt
                          : lead_where_rejoined(ahead->hypothesis, behind->hypothesis);
      if (!lead) continue;
      beams_.erase(*lead >= 0 ? behind : ahead);
      return drop_rejoined_beams();
    }
  }
}

std::vector<Hypothesis> Search::results() {
  std::ranges::stable_sort(finished_, std::greater(), &Hypothesis::mean_score);
  finished_.resize(std::min<std::size_t>(finished_.size(), request_->beam));
  return std::move(finished_);
}

}  // namespace regard
