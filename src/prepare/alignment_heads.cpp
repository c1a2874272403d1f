#include "prepare/alignment_heads.h"

#include <algorithm>
#include <numeric>

#include "decode/batch.h"

namespace regard {
namespace {

constexpr std::size_t kAlignmentHeads = 8;

// Names and numbers come through a translation unchanged, so their alignment is known.
constexpr const char* kProbes[] = {
    "In 1987 Maria sold 42 books to Peter in London.",
    "The train from Berlin reaches Madrid on 17 May with 350 passengers.",
    "David gave Anna 25 euros and Paul 60.",
    "Microsoft bought 12 shops in Toronto and Boston in 2004.",
    "Room 214 belongs to Martin, and room 9 to Laura.",
    "Between 1950 and 1975, Chicago lost 30 schools.",
};

// Scores each head by its weight from a copied token to that token in the source.
class CopyScorer : public AttentionObserver {
 public:
  explicit CopyScorer(const Config& config) : scores(config.decoder.layers * config.heads) {}

  void observe(const AttentionEvent& event) override {
    if (event.kind != AttentionKind::cross || event.stage != AttentionStage::weights) return;
    const int copied = copied_from[event.position];
    for (int head = 0; copied >= 0 && head < event.rows; ++head) {
      const std::span<const float> weights = event.row(head);
      const float on_words = std::accumulate(weights.begin() + prompt, weights.end() - 1, 1e-9F);
      scores[event.layer * event.rows + head] += weights[copied] / on_words;
    }
  }

  std::vector<float> scores;     // [layers, heads]
  std::vector<int> copied_from;  // for each target position, its source position or -1
  int prompt = 0;
};

}  // namespace

std::vector<HeadIndex> choose_alignment_heads(const Transformer& model,
                                              const Description& description) {
  const Config& config = model.config();
  const auto& [source_side, target_side] = description.tokenizers;
  const std::vector<int> prompt = description.prompt_ids(description.profile.pairs.front());
  std::vector<SearchRequest> requests;
  for (const char* probe : kProbes) {
    std::vector<int>& source = requests.emplace_back(SearchRequest{prompt}).source;
    for (const int id : source_side->encode(probe).ids) source.push_back(id);
    source.resize(std::min<std::size_t>(source.size(), config.max_positions - 1));
    source.push_back(config.end_token);
  }
  std::vector<std::vector<int>> targets(requests.size());
  search_all(model, requests, [&](std::size_t i, std::vector<Hypothesis> found) {
    targets[i] = std::move(found.front().tokens);
    targets[i].resize(found.front().steps.size());
  });

  CopyScorer scorer(config);
  scorer.prompt = static_cast<int>(prompt.size());
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const std::vector<int>& source = requests[i].source;
    scorer.copied_from.clear();
    for (const int id : targets[i]) {
      const int same = source_side->find(target_side->piece(id)).value_or(-1);
      const auto found = std::find(source.begin() + scorer.prompt, source.end(), same);
      const bool unique = std::ranges::count(source, same) == 1 && found != source.end();
      scorer.copied_from.push_back(unique ? static_cast<int>(found - source.begin()) : -1);
    }
    model.read_pair(source, targets[i], scorer);
  }

  std::vector<HeadIndex> heads;
  for (int i = 0; i < std::ssize(scorer.scores); ++i)
    heads.push_back({i / config.heads, i % config.heads});
  std::ranges::stable_sort(heads, std::greater(), [&](HeadIndex index) {
    return scorer.scores[index.layer * config.heads + index.head];
  });
  heads.resize(std::clamp<std::size_t>(heads.size() / 4, 1, kAlignmentHeads));
  std::ranges::sort(heads);
  return heads;
}

}  // namespace regard
