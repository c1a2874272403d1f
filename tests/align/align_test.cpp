#include <gmock/gmock.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "align/alignment.h"
#include "align/head_ranking.h"
#include "align/words.h"
#include "base/error.h"

namespace regard {
namespace {

using testing::ElementsAre;
using Texts = std::vector<std::string>;

Texts texts_of(std::string_view text, std::span<const Range> ranges) {
  Texts texts;
  for (const Range range : ranges) texts.emplace_back(range.of(text));
  return texts;
}

Texts words_in(std::string_view text, WordBreaks breaks = WordBreaks::punctuation) {
  return texts_of(text, split_words(text, breaks));
}

Range range_of(std::string_view text, std::string_view part) {
  return {text.find(part), text.find(part) + part.size()};
}

// One head with a token for each word, in which target word j looks at source word looks[j]. Most
// of its weight rests on the end mark, as in a real model.
TokenAttention attention_of(std::string_view source, std::string_view target,
                            const std::vector<int>& looks) {
  TokenAttention pass{split_words(source, WordBreaks::punctuation),
                      split_words(target, WordBreaks::punctuation),
                      1,
                      {}};
  pass.source.emplace_back();
  for (const int look : looks) {
    std::vector<float> row(pass.source.size(), 0.001F);
    row[look] = 0.3F;
    row.back() = 0.7F;
    pass.weights.insert(pass.weights.end(), row.begin(), row.end());
  }
  return pass;
}

std::vector<Pass> passes_of(const std::vector<TokenAttention>& attentions) {
  std::vector<Pass> passes(attentions.size());
  for (std::size_t i = 0; i < passes.size(); ++i) passes[i].attention = attentions[i];
  return passes;
}

Alignment aligned(std::string_view source, std::string_view target, const std::vector<int>& looks,
                  WordBreaks breaks = WordBreaks::punctuation) {
  const TokenAttention pass = attention_of(source, target, looks);
  return align_words(source, target, passes_of({pass}), breaks);
}

Texts projected(const Alignment& alignment, const Texts& parts) {
  std::vector<Range> spans;
  for (const std::string& part : parts) spans.push_back(range_of(alignment.source, part));
  return texts_of(alignment.target, project_spans(alignment, spans));
}

TEST(Words, AreCutAtPunctuationAndElisions) {
  EXPECT_EQ(words_in("L'été, jusqu’à 3,5 km\u00A0!"),
            (Texts{"L'", "été", ",", "jusqu’", "à", "3,5", "km", "!"}));
  EXPECT_EQ(words_in("I'm sure it didn't (a/b)."),
            (Texts{"I'm", "sure", "it", "didn't", "(", "a", "/", "b", ")", "."}));
  EXPECT_EQ(words_in("e\u0301te\u0301 東京 👩‍🔬👍🏽"),
            (Texts{"e\u0301te\u0301", "東京", "👩‍🔬", "👍🏽"}));
  EXPECT_EQ(words_in(" L'été,\tdéjà ! ", WordBreaks::spaces), (Texts{"L'été,", "déjà", "!"}));
}

TEST(Detokenise, KeepsEachWordAtItsNewPlace) {
  const SplitText typed = detokenise("état de l' art ( 5 % ) , isn 't it ?");
  EXPECT_EQ(typed.text, "État de l'art (5%), isn't it?");
  EXPECT_EQ(texts_of(typed.text, typed.words),
            (Texts{"État", "de", "l'", "art", "(", "5", "%", ")", ",", "isn", "'t", "it", "?"}));
  EXPECT_EQ(detokenise("iPhones are the users' choice.").text, "iPhones are the users' choice.");
}

TEST(Alignment, LinksWordsThatChangedPlaces) {
  const Alignment alignment = aligned("a red car", "une voiture rouge", {0, 2, 1});
  EXPECT_THAT(alignment.links, ElementsAre(WordLink{0, 0}, WordLink{1, 2}, WordLink{2, 1}));
  for (const Alignment::Row& row : alignment.rows) {
    EXPECT_NEAR(std::accumulate(row.weights.begin(), row.weights.end(), 0.0), 1, 1e-5);
  }
}

TEST(Alignment, LinksWordsBetweenSpacesByTheirParts) {
  EXPECT_THAT(aligned("the red door.", "l'entrée rouge.", {0, 2, 1, 3}, WordBreaks::spaces).links,
              ElementsAre(WordLink{0, 0}, WordLink{1, 1}, WordLink{2, 0}));
  EXPECT_THAT(aligned("red (car)", "(auto) rouge", {1, 2, 3, 0}, WordBreaks::spaces).links,
              ElementsAre(WordLink{0, 1}, WordLink{1, 0}));
}

TEST(Alignment, KeepsWhatOneTokenStoodForInOnePiece) {
  const TokenAttention pass{{{0, 3}, {3, 11}}, {{0, 4}, {4, 12}}, 1, {1, 0, 0, 1}};
  const Alignment alignment =
      align_words("see a.org/b", "voir a.org/b", passes_of({pass}), WordBreaks::punctuation);
  EXPECT_EQ(texts_of(alignment.target, alignment.target_words), (Texts{"voir", "a.org/b"}));
  EXPECT_THAT(alignment.links, ElementsAre(WordLink{0, 0}, WordLink{1, 1}));
}

TEST(Alignment, LinksTextThatWentRoundTheModel) {
  const Alignment alignment = align_words("7 + 8 + 9", "7 + 8 + 9", {}, WordBreaks::spaces);
  ASSERT_EQ(alignment.links.size(), 5);
  for (const WordLink link : alignment.links) EXPECT_EQ(link.source, link.target);
}

TEST(Alignment, KeepsTheRowsOfALongParagraphAsShortAsItsSentences) {
  constexpr int kSentences = 20000;
  std::string source;
  std::string target;
  std::vector<TokenAttention> passes(kSentences,
                                     attention_of("red car.", "voiture rouge.", {1, 0, 2}));
  std::vector<Range> spans;
  for (TokenAttention& pass : passes) {
    for (Range& range : pass.source) range = range.shifted(source.size());
    for (Range& range : pass.target) range = range.shifted(target.size());
    spans.push_back(pass.source.front());
    source += "red car. ";
    target += "voiture rouge. ";
  }
  const Alignment alignment =
      align_words(source, target, passes_of(passes), WordBreaks::punctuation);
  EXPECT_EQ(alignment.rows.back().weights.size(), 3);
  EXPECT_EQ(texts_of(target, project_spans(alignment, spans)), Texts(kSentences, "rouge"));
}

TEST(Spans, FollowTheirWords) {
  const Alignment car = aligned("a big red car.", "une grande voiture rouge.", {0, 1, 3, 2, 4});
  EXPECT_EQ(projected(car, {"red", "car"}), (Texts{"rouge", "voiture"}));
  EXPECT_EQ(projected(car, {"red car", "red", "red"}), (Texts{"voiture rouge", "rouge", "rouge"}));
  EXPECT_EQ(projected(car, {" red "}), Texts{"rouge"});
  EXPECT_EQ(projected(car, {"a big red car."}), Texts{car.target});
}

TEST(Spans, ThatWereCopiedKeepTheirExactEdges) {
  const Alignment alignment = aligned("call f(x); now.", "appelez f(x);.", {0, 1, 2, 3, 4, 5, 5});
  EXPECT_EQ(projected(alignment, {"f(x);"}), Texts{"f(x);"});
}

TEST(Spans, InsideAWordTakeTheMatchingPart) {
  const Alignment alignment = aligned("H2O 1st Hello", "H2O 1er Écoute", {0, 1, 2});
  EXPECT_EQ(projected(alignment, {"2", "st"}), (Texts{"2", "er"}));
  EXPECT_EQ(texts_of(alignment.target, project_spans(alignment, std::array{Range{8, 9}})),
            Texts{"É"});
}

TEST(Spans, AreRefusedUnlessNestedAndInsideTheText) {
  const Alignment alignment = aligned("red car", "voiture rouge", {1, 0});
  EXPECT_THROW(project_spans(alignment, std::array{Range{0, 5}, Range{4, 7}}), Error);
  EXPECT_THROW(project_spans(alignment, std::array{Range{4, 8}}), Error);
}

TEST(Spans, ThatAreEmptyStayBetweenTheSameWords) {
  const Alignment alignment = aligned("red car, go", "voiture rouge, va", {1, 0, 2, 3});
  const std::array<Range, 3> marks{{{0, 0}, {8, 8}, {11, 11}}};
  EXPECT_THAT(project_spans(alignment, marks),
              ElementsAre(Range{0, 0}, Range{14, 14}, Range{17, 17}));
}

std::string random_text(std::mt19937& random) {
  const Texts parts{"a", "été", "word", " ", " ", " ", ",", "l'", "東", "42"};
  std::string text;
  for (int count = random() % 16; count > 0; --count) text += parts[random() % parts.size()];
  return text;
}

bool starts_character(std::string_view text, std::size_t position) {
  return position == text.size() || !U8_IS_TRAIL(text[position]);
}

// Opens and closes spans at random places between characters, as tags would.
std::vector<Range> random_spans(std::string_view text, std::mt19937& random) {
  std::vector<Range> spans;
  std::vector<std::size_t> open;
  for (std::size_t position = 0; position <= text.size(); ++position) {
    while (starts_character(text, position) && random() % 3 == 0) {
      if (open.empty() || random() % 2 == 0) {
        open.push_back(spans.size());
        spans.push_back({position, text.size()});
      } else {
        spans[open.back()].end = position;
        open.pop_back();
      }
    }
  }
  return spans;
}

TEST(Spans, AreWellNestedWhateverTheAttention) {
  std::mt19937 random(7);
  for (int round = 0; round < 5000; ++round) {
    const std::string source = random_text(random);
    const std::string target = random_text(random);
    std::vector<int> looks(words_in(target).size());
    for (int& look : looks) look = random() % (words_in(source).size() + 1);
    const std::vector<Range> before = random_spans(source, random);
    const std::vector<Range> after = project_spans(aligned(source, target, looks), before);
    SCOPED_TRACE(testing::Message() << round << ": " << source << " | " << target);
    ASSERT_EQ(after.size(), before.size());
    for (std::size_t i = 0; i < after.size(); ++i) {
      ASSERT_TRUE(after[i].begin <= after[i].end && after[i].end <= target.size());
      ASSERT_TRUE(starts_character(target, after[i].begin) &&
                  starts_character(target, after[i].end));
      for (std::size_t outer = 0; outer < i; ++outer) {
        if (before[i].begin < before[outer].end) {
          ASSERT_TRUE(after[outer].contains(after[i]));
        } else {
          ASSERT_FALSE(after[outer].overlaps(after[i]));
        }
      }
    }
  }
}

TEST(HeadRanking, PrefersTheHeadThatFollowsTheWord) {
  enum Habit { next_word, first_place, one_word, own_word, everywhere, kHabits };
  std::mt19937 random(3);
  std::vector<Probe> probes(20);
  for (Probe& probe : probes) {
    std::vector<int> words{0, 1, 2, 3, 4, 5};
    std::ranges::shuffle(words, random);
    probe.source_ids = words;
    for (int own = 5; own >= 0; --own) {
      probe.target_ids.push_back(100 + words[own]);
      std::array<std::array<float, 6>, kHabits> rows{};
      rows[next_word][(own + 5) % 6] = 1;
      rows[first_place][0] = 1;
      rows[one_word][std::ranges::find(words, 3) - words.begin()] = 1;
      rows[own_word][own] = 0.5F;
      rows[everywhere].fill(1.0F / 6);
      for (const auto& row : rows)
        probe.weights.insert(probe.weights.end(), row.begin(), row.end());
    }
  }
  EXPECT_THAT(rank_heads(probes, kHabits), ElementsAre(own_word));
  EXPECT_FALSE(rank_heads({}, kHabits).empty());
}

}  // namespace
}  // namespace regard
