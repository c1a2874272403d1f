#pragma once

#include <span>

#include "model/observer.h"
#include "model/weights.h"

namespace regard {

class PositionBias;

// One token's place in an attention layer.
struct Query {
  KeyValues* memory;          // the keys and values that it looks at,
  std::span<const int> rows;  // which of their rows, in the order of the sentence,
  int position;               // where it stands in its own sentence,
  int row;                    // and the row that its own key and value have, or will have
  AttentionObserver* observer;
};

// All that tells the three kinds of attention apart, besides whose memory the queries get.
struct AttentionRules {
  AttentionKind kind;
  int layer;
  float scale;               // 1/√d_k; T5 has it folded into its weights, and uses 1
  const PositionBias* bias;  // T5's self-attention only
  bool causal;               // a token may not look at later ones
};

}  // namespace regard
