// Finding a model's alignment heads with no gold data, and no knowledge of its languages.
//
// The model translates a few words, shuffled into many orders. A head that aligns looks from one
// target token to the same source token every time, wherever the shuffle put it. A head that looks
// at the next word, at a fixed place or at everything does not.
#pragma once

#include <span>
#include <vector>

namespace regard {

// One shuffled sentence and its translation, without prompt, start token and end mark.
struct Probe {
  std::vector<int> source_ids;
  std::vector<int> target_ids;
  std::vector<float> weights;  // [target, heads, source], with the target token as decoder input
};

// The heads that align best, best first: at least one. They are numbered as in the weights.
std::vector<int> rank_heads(std::span<const Probe> probes, int heads);

}  // namespace regard
