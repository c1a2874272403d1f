// The layers and the search, in both precisions. They are tested here because int8 needs packing.
#include <gtest/gtest.h>

#include <map>
#include <numeric>

#include "decode/scheduler.h"
#include "support/random_model.h"

namespace regard {
namespace {

class Families : public testing::TestWithParam<const char*> {
 protected:
  fake::RandomModel model{GetParam()};
  std::mt19937 random{5};
};

Sequence admit_one(const Transformer& model, const std::vector<int>& source) {
  const Transformer::Admission admission{source};
  return model.admit({&admission, 1}).front();
}

// The log-probability of every token after `target`, with no cache: the whole target at once.
std::map<int, float> next_tokens(const Transformer& model, const std::vector<int>& source,
                                 const std::vector<int>& target) {
  Sequence sequence = admit_one(model, source);
  const Transformer::Feed feed{&sequence, target};
  const std::vector<TopK> wanted(target.size(), {model.config().decoder.vocabulary});
  std::map<int, float> next;
  const auto answers = model.candidates(model.feed({&feed, 1}), wanted);
  for (const Candidate& candidate : answers.back())
    next[candidate.token] = candidate.log_probability;
  return next;
}

std::vector<std::vector<Hypothesis>> search(const Transformer& model,
                                            std::span<const SearchRequest> requests,
                                            int threads = 1) {
  std::vector<std::vector<Hypothesis>> results(requests.size());
  search_all(
      model, requests,
      [&](std::size_t i, std::vector<Hypothesis> found) { results[i] = std::move(found); },
      threads);
  return results;
}

TEST_P(Families, MaskedPositionsWeighExactlyZeroAndTheOthersSumToOne) {
  struct Checker : AttentionObserver {
    int masked = 0;
    void observe(const AttentionEvent& event) override {
      for (int head = 0; event.stage == AttentionStage::weights && head < event.rows; ++head) {
        const std::span<const float> weights = event.row(head);
        EXPECT_NEAR(std::accumulate(weights.begin(), weights.end(), 0.0), 1, 1e-5);
        for (int key = 0; key < event.columns; ++key) {
          const bool future = event.kind == AttentionKind::decoder && key > event.position;
          EXPECT_EQ(weights[key] == 0, future);
          masked += future;
        }
      }
    }
  };
  for (const Transformer* transformer : {&model.fp32, &model.int8}) {
    Checker checker;
    transformer->read_pair(model.tokens(random, 7), model.tokens(random, 19), &checker);
    const Config& config = transformer->config();
    EXPECT_EQ(checker.masked, 19 * 18 / 2 * config.heads * config.decoder.layers);
  }
}

TEST_P(Families, CachedAndUncachedDecodingAgree) {
  const std::vector<int> source = model.tokens(random, 9), target = model.tokens(random, 21);
  for (const Transformer* transformer : {&model.fp32, &model.int8}) {
    Sequence at_once = admit_one(*transformer, source), by_token = admit_one(*transformer, source);
    const Transformer::Feed whole{&at_once, target};
    const Matrix expected = transformer->feed({&whole, 1});
    for (int t = 0; t < expected.rows(); ++t) {
      const Transformer::Feed one{&by_token, {&target[t], 1}};
      const Matrix found = transformer->feed({&one, 1});
      for (int i = 0; i < found.columns(); ++i) {
        ASSERT_NEAR(found[0][i], expected[t][i], transformer == &model.int8 ? 0 : 1e-4);
      }
    }
  }
}

TEST_P(Families, Int8StaysCloseToFp32) {
  const std::vector<int> source = model.tokens(random, 12), target = model.tokens(random, 8);
  std::map<int, float> int8 = next_tokens(model.int8, source, target);
  for (const auto& [token, expected] : next_tokens(model.fp32, source, target)) {
    EXPECT_NEAR(int8.at(token), expected, 0.2);
  }
  for (const int banned : model.int8.config().banned_tokens) EXPECT_FALSE(int8.contains(banned));
}

TEST_P(Families, BeamSearchMatchesAPlainSearchWithNoCache) {
  for (const std::size_t width : {1, 3}) {
    for (int trial = 0; trial < 4; ++trial) {
      const SearchRequest request{model.tokens(random, 2), static_cast<int>(width)};
      const Config& config = model.int8.config();
      using Scored = std::pair<float, std::vector<int>>;
      std::vector<Scored> live = {{0, {config.start_token}}}, finished;
      for (int length = 1; finished.size() < width; ++length) {
        std::vector<Scored> all;
        for (const auto& [score, tokens] : live) {
          for (const auto& [token, log_probability] :
               next_tokens(model.int8, request.source, tokens)) {
            all.emplace_back(score + log_probability, tokens).second.push_back(token);
          }
        }
        std::ranges::sort(all, std::greater());
        live.clear();
        for (std::size_t rank = 0; rank < all.size() && live.size() < width; ++rank) {
          auto [score, tokens] = all[rank];
          const bool ends = tokens.back() == config.end_token;
          if (ends) tokens.pop_back();
          if (!ends && length < 3 * 2 + 8) {
            live.emplace_back(score, tokens);
          } else if (rank < width) {
            finished.emplace_back(score / length, tokens);
          }
        }
      }
      EXPECT_EQ(search(model.int8, {&request, 1})[0][0].tokens, std::ranges::max(finished).second);
    }
  }
}

TEST_P(Families, ForcedDecodingScoresTheGivenTokens) {
  const SearchRequest request{model.tokens(random, 5), 1, model.tokens(random, 30)};
  const Hypothesis found = search(model.int8, {&request, 1})[0][0];
  EXPECT_EQ(std::vector(found.tokens.begin() + 1, found.tokens.end()), *request.forced);
  EXPECT_FALSE(found.cut);
  EXPECT_NEAR(
      found.log_probabilities.back(),
      next_tokens(model.int8, request.source, found.tokens).at(model.int8.config().end_token),
      1e-4);
}

TEST_P(Families, Int8ResultsDependOnNeitherBatchNorThreads) {
  std::vector<SearchRequest> requests(90);
  for (SearchRequest& request : requests)
    request = {model.tokens(random, 1 + random() % 9), random() % 4 ? 1 : 3};
  const auto together = search(model.int8, requests, 3);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Hypothesis alone = search(model.int8, {&requests[i], 1}, 1 + i % 2)[0][0];
    ASSERT_EQ(alone.tokens, together[i][0].tokens);
    ASSERT_EQ(alone.log_probabilities, together[i][0].log_probabilities);
  }
}

INSTANTIATE_TEST_SUITE_P(Random, Families,
                         testing::Values(fake::kT5, fake::kGatedT5, fake::kMarian),
                         [](const auto& tested) { return std::to_string(tested.index); });

}  // namespace
}  // namespace regard
