// Has the model translate shuffled words, and ranks its heads by what they attend to.
#include <algorithm>
#include <cctype>
#include <random>

#include "align/head_ranking.h"
#include "decode/scheduler.h"
#include "prepare/prepared_model.h"

namespace regard {
namespace {

constexpr std::size_t kProbeCount = 24;
constexpr std::size_t kProbeVocabulary = 24;
constexpr std::ptrdiff_t kProbeWords = 7;

// The source language's commonest words of four or more small letters, whatever that language is.
// A vocabulary with too few of them gives other pieces.
std::vector<int> common_words(const Tokenizer& tokenizer) {
  constexpr std::string_view kWordStart = "▁";
  const auto is_small_letter = [](unsigned char byte) { return byte > 127 || std::islower(byte); };
  std::vector<std::pair<float, int>> ranked;
  for (int id = 0; id < tokenizer.size(); ++id) {
    const std::string piece = tokenizer.piece(id);
    const std::string word = piece.starts_with(kWordStart) ? piece.substr(kWordStart.size()) : "";
    const bool usable = word.size() >= 4 && std::ranges::all_of(word, is_small_letter) &&
                        tokenizer.encode(word).ids == std::vector{id};
    ranked.emplace_back(usable ? -tokenizer.score(word) : std::numeric_limits<float>::max(), id);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), kProbeVocabulary));
  std::vector<int> ids(ranked.size());
  std::ranges::transform(ranked, ids.begin(), [](const auto& entry) { return entry.second; });
  return ids;
}

// Keeps every encoder-decoder head's weights on the words, from the first target token on.
class ProbeRecorder : public AttentionObserver {
 public:
  ProbeRecorder(Probe& probe, std::size_t prompt) : probe_(probe), prompt_(prompt) {}

  void observe(const AttentionEvent& event) override {
    if (event.kind != AttentionKind::cross || event.stage != AttentionStage::weights) return;
    // A greedy search goes token by token and layer by layer: the order that a Probe wants.
    for (int head = 0; event.position > 0 && head < event.rows; ++head) {
      const auto weights = event.row(head).subspan(prompt_, probe_.source_ids.size());
      probe_.weights.insert(probe_.weights.end(), weights.begin(), weights.end());
    }
  }

 private:
  Probe& probe_;
  std::size_t prompt_;
};

}  // namespace

std::vector<HeadIndex> choose_alignment_heads(const Transformer& model,
                                              const Description& description) {
  const Config& config = model.config();
  const Tokenizer& tokenizer = *description.tokenizers.source;
  const std::vector<int> prompt = description.prompt_ids(description.profile.pairs.usual());
  const int full_stop = tokenizer.encode("a.").ids.back();
  std::vector<int> words = common_words(tokenizer);

  std::mt19937 random(1);
  std::vector<Probe> probes(kProbeCount);
  std::vector<ProbeRecorder> recorders;
  recorders.reserve(kProbeCount);
  std::vector<SearchRequest> requests;
  for (Probe& probe : probes) {
    std::ranges::shuffle(words, random);
    probe.source_ids.assign(words.begin(),
                            words.begin() + std::min(std::ssize(words), kProbeWords));
    probe.source_ids.push_back(full_stop);
    std::vector<int> source = prompt;
    source.insert(source.end(), probe.source_ids.begin(), probe.source_ids.end());
    source.push_back(config.end_token);
    if (std::ssize(source) > config.max_positions) return {HeadIndex{}};
    requests.push_back({source, 1, {}, &recorders.emplace_back(probe, prompt.size())});
  }
  search_all(model, requests, [&](std::size_t index, std::vector<Hypothesis> found) {
    const Hypothesis& best = found.front();
    probes[index].target_ids.assign(best.tokens.begin() + 1,
                                    best.tokens.begin() + std::ssize(best.steps));
  });

  std::vector<HeadIndex> heads;
  for (const int head : rank_heads(probes, config.decoder.layers * config.heads)) {
    heads.push_back({head / config.heads, head % config.heads});
  }
  return heads;
}

}  // namespace regard
