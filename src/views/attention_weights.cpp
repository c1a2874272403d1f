#include "views/attention_weights.h"

#include <algorithm>

namespace regard {

AttentionWeights::AttentionWeights(Engine& engine, const Sentence& sentence)
    : heads_(engine.shape().heads) {
  for (const AttentionKind kind : kAttentionKinds) {
    Block& block = blocks_[static_cast<int>(kind)];
    block.queries = sentence.queries(kind).size();
    block.keys = sentence.keys(kind).size();
    block.weights.resize(block.queries * block.keys * heads_ * layer_count(engine.shape(), kind));
  }
  engine.replay(*sentence.pass, *this);
}

std::span<const float> AttentionWeights::row(Head head, int query) const {
  const Block& block = blocks_[static_cast<int>(head.kind)];
  return std::span(block.weights).subspan(offset(head, query), block.keys);
}

void AttentionWeights::observe(const AttentionEvent& event) {
  if (event.stage != AttentionStage::weights) return;
  std::vector<float>& weights = blocks_[static_cast<int>(event.kind)].weights;
  for (int head = 0; head < heads_; ++head) {
    std::ranges::copy(event.row(head),
                      weights.data() + offset({event.kind, event.layer, head}, event.position));
  }
}

std::size_t AttentionWeights::offset(Head head, int query) const {
  const Block& block = blocks_[static_cast<int>(head.kind)];
  return ((head.layer * heads_ + head.head) * block.queries + query) * block.keys;
}

}  // namespace regard
