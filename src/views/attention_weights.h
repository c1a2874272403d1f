// Every attention weight of one sentence, as an observer saw it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "views/head_choice.h"
#include "views/sentence.h"

namespace regard {

class AttentionWeights final : private AttentionObserver {
 public:
  AttentionWeights(Engine& engine, const Sentence& sentence);

  // One query's weights over the keys. They sum to 1, and are 0 where it is masked.
  std::span<const float> row(Head head, int query) const;

 private:
  struct Block {
    std::size_t queries = 0;
    std::size_t keys = 0;
    std::vector<float> weights;  // [layers, heads, queries, keys]
  };

  void observe(const AttentionEvent& event) override;
  std::size_t offset(Head head, int query) const;

  int heads_;
  std::array<Block, kAttentionKinds.size()> blocks_;
};

}  // namespace regard
