// From encoder-decoder attention to links between words.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "align/words.h"
#include "base/range.h"

namespace regard {

struct HeadIndex {
  int layer = 0;
  int head = 0;
  friend auto operator<=>(const HeadIndex&, const HeadIndex&) = default;
};

// A head with nothing to say rests its weight on the prompt and the end mark. What it gives to
// words is divided by its sum plus this, so that a resting head's scraps are not scaled up to a
// full vote.
inline constexpr float kRestingWeight = 0.1F;

// What the alignment heads saw in one pass through the model.
struct TokenAttention {
  // Each encoder and decoder input's bytes in the user's source and translation. The range is
  // empty for a token that stands for none: the prompt, the start token, the end mark.
  std::vector<Range> source;
  std::vector<Range> target;
  int heads = 0;
  std::vector<float> weights;  // [target, heads, source]; empty unless alignment was asked for
};

struct WordLink {
  int source = 0;
  int target = 0;
  friend auto operator<=>(const WordLink&, const WordLink&) = default;
};

struct Alignment {
  // How much a target word looked at the source words [first, first + weights.size()). Sums to 1,
  // or is empty for a word that came from no pass and copies no source word.
  struct Row {
    int first = 0;
    std::vector<float> weights;

    int end() const { return first + static_cast<int>(weights.size()); }
    float at(int word) const { return word >= first && word < end() ? weights[word - first] : 0; }
  };

  std::string source;
  std::string target;
  std::vector<Range> source_words;
  std::vector<Range> target_words;
  std::vector<Row> rows;        // one for each target word
  std::vector<WordLink> links;  // sorted
};

// Takes time in proportion to the passes' weights, however many sentences the texts hold.
Alignment align_words(std::string_view source, std::string_view target,
                      std::span<const TokenAttention* const> passes, WordBreaks breaks);
// The same, for texts whose words are already known.
Alignment align_words(SplitText source, SplitText target,
                      std::span<const TokenAttention* const> passes);

}  // namespace regard
