// Pruning and drafting, the two ways in which a search saves steps.
#include <gmock/gmock.h>

#include "decode/scheduler.h"
#include "support/random_model.h"

namespace regard {
namespace {

// Keeps, for each step of the decoder, how many tokens it read and what they looked at.
struct StepRecorder final : AttentionObserver {
  void observe(const AttentionEvent& event) override {
    if (event.kind != AttentionKind::cross || event.stage != AttentionStage::weights) return;
    if (event.layer == 0) {
      steps += std::exchange(last_layer, 0) != 0 ? 1 : 0;
      ++tokens;
      weights[event.step].assign(event.row(0).begin(), event.row(0).end());
    }
    last_layer = event.layer;
  }

  int steps = 0, tokens = 0, last_layer = -1;
  std::map<int, std::vector<float>> weights;
};

std::vector<Hypothesis> search(const Transformer& model, SearchRequest request,
                               StepRecorder& recorder) {
  request.observer = &recorder;
  std::vector<Hypothesis> results;
  search_all(
      model, {&request, 1}, [&](std::size_t, auto found) { results = std::move(found); }, 2);
  return results;
}

// The same weights, but sure of themselves, since a drafter that is not stops guessing.
struct Confident : Fp32Weights {
  using Fp32Weights::Fp32Weights;
  Transformer model(Config config, float distortion) {
    config.output_scale *= 100;
    config.attention_scale += distortion;
    return {config, *this};
  }
};

TEST(Drafting, ChangesNothingWhetherTheGuessesAreRightOrWrong) {
  const fake::RandomModel large(fake::kT5);
  Confident weights(large.tensors);
  const Transformer alike = weights.model(large.fp32.config(), 0);
  const Transformer unlike = weights.model(large.fp32.config(), 9);
  std::mt19937 random(4);
  int plain_steps = 0, drafted_steps = 0, wasted_tokens = 0;
  for (int trial = 0; trial < 30; ++trial) {
    SearchRequest request{large.tokens(random, 1 + random() % 20)};
    StepRecorder plain;
    const Hypothesis expected = search(large.int8, request, plain).front();
    plain_steps += plain.steps;
    for (const Transformer* small : {&alike, &unlike}) {
      request.draft = {small, small == &alike ? request.source : large.tokens(random, 9)};
      StepRecorder drafted;
      const Hypothesis found = search(large.int8, request, drafted).front();
      ASSERT_EQ(found.tokens, expected.tokens);
      ASSERT_EQ(found.log_probabilities, expected.log_probabilities);
      ASSERT_EQ(found.steps, expected.steps);
      ASSERT_EQ(found.cut, expected.cut);
      for (const int step : found.steps) ASSERT_EQ(drafted.weights[step], plain.weights[step]);
      if (small == &alike) drafted_steps += drafted.steps;
      if (small == &unlike) wasted_tokens += drafted.tokens - plain.tokens;
    }
  }
  EXPECT_LT(3 * drafted_steps, plain_steps);
  EXPECT_GT(wasted_tokens, 0);
}

TEST(Pruning, IsGreedyWhereTheModelIsSure) {
  const fake::RandomModel model(fake::kT5);
  Fp32Weights weights(model.tensors);
  Config config = model.fp32.config();
  config.output_scale *= 1e5F;
  const Transformer sure(config, weights);
  std::mt19937 random(6);
  const std::vector<int> source = model.tokens(random, 6);
  StepRecorder pruned, greedy;
  const auto found = search(sure, {.source = source, .beam = 4, .prune = true}, pruned);
  EXPECT_EQ(found.front().tokens, search(sure, {source}, greedy).front().tokens);
  EXPECT_EQ(pruned.tokens, greedy.tokens);
}

// Plays the model: `next` gives the candidates after each sequence, which 1 ends.
std::vector<int> pruned_search(const std::function<std::vector<Candidate>(std::vector<int>)>& next,
                               std::vector<std::size_t>& widths) {
  const fake::RandomModel model(fake::kT5);
  const SearchRequest request{.source = {5, 6, 7}, .beam = 4, .prune = true};
  Search search(request, {}, model.fp32);
  while (search.live_beams() > 0) {
    std::vector<Transformer::Feed> feeds;
    std::vector<TopK> wanted;
    search.prepare_step(feeds, wanted);
    widths.push_back(feeds.size());
    std::vector<std::vector<Candidate>> answers;
    for (const auto& [sequence, tokens] : feeds) {
      sequence->rows.push_back(tokens.front());  // here, the tokens themselves
      answers.push_back(next(sequence->rows));
    }
    search.advance(answers, Matrix(1, 1), 0);
  }
  return search.results().front().tokens;
}

TEST(Pruning, KeepsACloseSecondUntilItMeetsTheFirstAgain) {
  // After 2 comes a poor word, and after 3 a good one. Both then go on with 10, 11, ... 16.
  const auto next = [](const std::vector<int>& tokens) -> std::vector<Candidate> {
    if (tokens.size() == 1) return {{2, -0.5F}, {3, -1.0F}, {4, -3.0F}};
    if (tokens.size() == 2) return {{10, tokens[1] == 2 ? -1.0F : -0.1F}};
    return {{tokens.back() == 16 ? 1 : tokens.back() + 1, -0.1F}};
  };
  std::vector<std::size_t> widths;
  EXPECT_THAT(pruned_search(next, widths), testing::ElementsAre(0, 3, 10, 11, 12, 13, 14, 15, 16));
  EXPECT_THAT(widths, testing::ElementsAre(1, 2, 2, 2, 2, 1, 1, 1, 1));
}

}  // namespace
}  // namespace regard
