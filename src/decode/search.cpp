#include "decode/search.h"

#include <algorithm>

#include "base/error.h"

namespace regard {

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
                               3 * static_cast<int>(request.source.size()) + 8})) {
  if (!request.examples.empty()) steering_.emplace(model, request.examples, *request.space);
  beams_.push_back({std::move(start), {}});
  beams_.back().hypothesis.tokens = {model.config().start_token};
}

void Search::prepare_step(std::vector<Transformer::Feed>& feeds, std::vector<TopK>& wanted) {
  // One more than the beam, since one of them may be the end mark; greedy stops there anyway.
  TopK top_k{request_->beam == 1 ? 1 : request_->beam + 1};
  if (steering_) top_k.k += Steering::kMoreCandidates;
  if (const auto& forced = request_->forced) {
    top_k = {1, length_ < std::ssize(*forced) ? (*forced)[length_] : end_token_};
  }
  for (Beam& beam : beams_) {
    feeds.push_back({&beam.sequence, std::span(beam.hypothesis.tokens).last(1)});
    wanted.push_back(top_k);
  }
}

void Search::advance(std::span<std::vector<Candidate>> answers, const Matrix& hidden,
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
  std::vector<Beam> next;
  for (std::size_t rank = 0; rank < extensions.size() && next.size() < width; ++rank) {
    const auto& [score, parent, candidate] = extensions[rank];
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
      finished_.push_back(std::move(hypothesis));
    } else {
      next.push_back(std::move(beam));
    }
  }
  if (finished_.size() >= width) next.clear();
  beams_ = std::move(next);
}

std::vector<Hypothesis> Search::results() {
  std::ranges::stable_sort(finished_, std::greater(), [](const Hypothesis& hypothesis) {
    return hypothesis.score / static_cast<float>(hypothesis.log_probabilities.size());
  });
  finished_.resize(std::min<std::size_t>(finished_.size(), request_->beam));
  return std::move(finished_);
}

}  // namespace regard
