// Attention by itself ignores word order. These are the two ways of giving it each token's
// position.
#pragma once

#include <vector>

#include "model/config.h"
#include "model/weights.h"

namespace regard {

// The original Transformer adds a wave pattern to each embedding:
//   sin(position / 10000^(2i / width)) in its first half, and the cosines in its second.
// Returns [positions, width].
std::vector<float> sinusoids(int positions, int width);

// T5 adds to each score a learnt number for the head and the distance from query to key. Near
// distances have a number each; far ones share buckets that widen logarithmically.
class PositionBias {
 public:
  PositionBias(Weights& weights, const Config& config, const std::string& name, bool bidirectional);

  // The bias of each key, from the first on, for a query at `position`.
  const float* seen_from(int position, int head) const {
    return by_distance_.data() + (2 * head + 1) * positions_ - position;
  }

 private:
  int positions_;
  std::vector<float> by_distance_;  // [heads, 2 * positions], for the distances from -positions on
};

}  // namespace regard
