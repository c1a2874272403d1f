// The public interface, with the built-in tiny model, whose grammar gives the right French.
#include "regard/translator.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <thread>

#include "base/error.h"
#include "base/futures.h"
#include "support/tiny_model.h"
#include "translate/translation_cache.h"

namespace regard {
namespace {

using testing::Each;
using testing::ElementsAre;

std::vector<Source> distinct_sentences() {
  std::vector<Source> sources;
  for (const char* being : {"cat", "dog", "bird", "horse", "man", "woman", "boy", "girl"}) {
    for (const char* verb : {"buys", "sees", "likes", "finds", "sells"}) {
      for (const char* thing : {"door", "car", "book", "table", "chair", "key", "box"}) {
        sources.push_back({fmt::format("The {} {} a red {}.", being, verb, thing)});
      }
    }
  }
  return sources;
}

TEST(Translator, OneModelServesCallersWithDifferentOptions) {
  const Model model = fake::tiny_model();
  const Translator plain(model, {});
  const Translator raw(model, {.beam = 3, .raw = true, .alternatives = 2});
  auto first = plain.submit({{"The door is open. She bought a red car."}});
  auto second = raw.submit({{"The door is open."}});
  const Translation sentences = first[0].get(), line = second[0].get();
  EXPECT_EQ(sentences.text, "La porte est ouverte. Elle a acheté une voiture rouge.");
  EXPECT_TRUE(sentences.alternatives.empty());
  EXPECT_EQ(line.text, "La porte est ouverte.");
  EXPECT_EQ(line.alternatives.size(), 2);
  EXPECT_NE(plain.fingerprint(), raw.fingerprint());
  EXPECT_THROW(Translator(model, {.to = "de"}), UsageError);
}

TEST(Translator, WorkOutlivesItsTranslatorAndModel) {
  auto futures = Translator(fake::tiny_model(), {}).submit({{"The door is open."}});
  EXPECT_EQ(futures[0].get().text, "La porte est ouverte.");
}

TEST(Translator, ABadTextFailsAlone) {
  const Translator translator(fake::tiny_model(), {});
  std::string long_target;
  for (int i = 0; i < 5000; ++i) long_target += "la porte ";
  const std::vector<Source> sources = {{.text = "The door", .keep = {{5, 99}}},
                                       {.text = "The door is open."},
                                       {.text = "The door", .target = long_target}};
  auto futures = translator.submit(sources);
  EXPECT_THROW(futures[0].get(), Error);
  EXPECT_EQ(futures[1].get().text, "La porte est ouverte.");
  EXPECT_EQ(futures[2].get().warnings.size(), 1);
  EXPECT_THROW(translator.translate(sources), Error);
}

TEST(Translator, LongTextsArePreparedAFewAtATime) {
  std::vector<Source> sources = distinct_sentences();
  sources.resize(200);
  for (Source& source : sources) source.text.append(600, ' ');
  sources.push_back({.text = "This fails as soon as it is prepared.", .keep = {{5, 99}}});
  const Translator translator(fake::tiny_model(1), {});
  auto futures = translator.submit(sources);
  futures.back().wait();
  EXPECT_GT(std::ranges::count_if(futures, [](auto& one) { return is_ready(one); }), 50);
}

TEST(Translator, GivesEveryHeadsAttention) {
  const Translator translator(fake::tiny_model(), {});
  const Model& model = translator.model();
  Pass pass = translator.translate("The door is open.").passes.at(0);
  const std::size_t source = model.source_tokens(pass).size();
  const std::size_t target = model.target_tokens(pass).size();
  const AttentionWeights weights = model.attention(pass);
  const std::span<const float> cross = weights.all(AttentionKind::cross);
  const std::size_t rows = model.shape().decoder_layers * model.shape().heads * target;
  ASSERT_EQ(cross.size(), rows * source);
  EXPECT_NEAR(std::accumulate(cross.begin(), cross.end(), 0.0), rows, 1e-2);
  const std::span<const float> first = weights.row({AttentionKind::decoder, 0, 1}, 0);
  EXPECT_EQ(first[0], 1);
  EXPECT_THAT(std::vector(first.begin() + 1, first.end()), Each(0));

  pass.source_ids[0] = 1'000'000;
  EXPECT_THROW(model.attention(pass), Error);
}

TEST(Translator, SixteenThreadsSubmitAndCancel) {
  const std::vector<Source> all = distinct_sentences();
  const std::array<Options, 2> options = {Options{}, Options{.beam = 2, .raw = true}};
  const Model model = fake::tiny_model(4);
  std::vector<Translator> translators;
  std::vector<std::vector<Translation>> expected;
  for (const Options& one : options) {
    translators.emplace_back(model, one);
    expected.push_back(Translator(fake::tiny_model(1), one).translate(all));
  }

  std::atomic<int> cancelled = 0;
  const auto call = [&](unsigned seed) {
    std::mt19937 random(seed);
    for (int round = 0; round < 6; ++round) {
      const std::size_t which = random() % translators.size();
      std::vector<std::size_t> chosen(1 + random() % 12);
      std::vector<Source> sources;
      for (std::size_t& index : chosen) {
        sources.push_back(all[index = random() % all.size()]);
        if (random() % 3 == 0) sources.back().align = WordBreaks::spaces;
      }
      std::stop_source stop;
      auto futures = translators[which].submit(sources, stop.get_token());
      const std::size_t stop_at = random() % (2 * futures.size());
      for (std::size_t i = 0; i < futures.size(); ++i) {
        if (i == stop_at) stop.request_stop();
        try {
          const Translation translation = futures[i].get();
          EXPECT_EQ(translation.text, expected[which][chosen[i]].text);
          EXPECT_EQ(translation.confidence, expected[which][chosen[i]].confidence);
          EXPECT_EQ(translation.alignment.links.empty(), !sources[i].align);
          if (i == 0) model.attention(translation.passes.at(0));
        } catch (const Cancelled&) {
          EXPECT_GE(i, stop_at);
          ++cancelled;
        }
      }
    }
  };
  std::vector<std::jthread> callers;
  for (unsigned seed = 0; seed < 16; ++seed) callers.emplace_back(call, seed);
  callers.clear();
  EXPECT_GT(cancelled, 0);
}

TEST(TranslationCache, ForgetsWhatWasUsedLongestAgo) {
  TranslationCache cache(10'000);
  const auto knew = [&](const std::string& key) {
    const auto deliver = cache.request(key, {}, std::make_shared<Promise<Translation>>());
    if (deliver) deliver(outcome_of([] { return Translation{}; }));
    return !deliver;
  };
  for (int i = 0; i < 100; ++i) {
    EXPECT_FALSE(knew(std::to_string(i)));
    EXPECT_TRUE(knew("0"));
  }
  EXPECT_TRUE(knew("99"));
  EXPECT_FALSE(knew("1"));
  EXPECT_NE(TranslationCache::key_of({"a b", {{0, 1}}}), TranslationCache::key_of({"a b"}));
}

TEST(TranslationCache, SharesUnfinishedWorkOnlyWithinOneCaller) {
  TranslationCache cache(10'000);
  const std::stop_source one, other;
  std::vector<std::future<Translation>> futures;
  const auto request = [&](const std::stop_source& caller) {
    auto promise = std::make_shared<Promise<Translation>>();
    futures.push_back(promise->future());
    return cache.request("key", caller.get_token(), std::move(promise));
  };
  const auto first = request(one), repeat = request(one), separate = request(other);
  ASSERT_THAT((std::array{!first, !repeat, !separate}), ElementsAre(false, true, false));
  first(outcome_of([]() -> Translation { throw Cancelled(); }));
  separate(outcome_of([] { return Translation{"text"}; }));
  EXPECT_THROW(futures[0].get(), Cancelled);
  EXPECT_THROW(futures[1].get(), Cancelled);
  EXPECT_EQ(futures[2].get().text, "text");
}

}  // namespace
}  // namespace regard
