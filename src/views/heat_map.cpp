#include "views/heat_map.h"

#include <fmt/format.h>

#include <algorithm>

namespace regard {

HeatMap word_map(const Sentence& sentence) {
  const Alignment& alignment = sentence.whole->alignment;
  const WordRun source = sentence.source_words;
  HeatMap map;
  map.title = "Where each word of the translation looked";
  for (int i = source.first; i < source.end; ++i) {
    map.columns.emplace_back(alignment.source_words[i].of(alignment.source));
  }
  for (int j = sentence.target_words.first; j < sentence.target_words.end; ++j) {
    map.rows.emplace_back(alignment.target_words[j].of(alignment.target));
    for (int i = source.first; i < source.end; ++i) map.weights.push_back(alignment.rows[j].at(i));
  }
  return map;
}

HeatMapMaker::HeatMapMaker(const Model& model, const HeadChoice& choice)
    : model_(model), overlays_(!choice.overlay.empty()) {
  if (!choice.any()) return;
  const Head chosen = choose_head(model, choice);
  for (const auto [layer, head] : choice.overlay) heads_.push_back({chosen.kind, layer, head});
  if (overlays_) return;
  const bool whole_layer = choice.layer && !choice.head;
  for (int head = 0; head < model.shape().heads; ++head) {
    if (whole_layer || head == chosen.head) heads_.push_back({chosen.kind, chosen.layer, head});
  }
}

std::vector<HeatMap> HeatMapMaker::maps(const Sentence& sentence) const {
  if (heads_.empty()) return {word_map(sentence)};
  const AttentionWeights weights = model_.attention(*sentence.pass);
  std::vector<HeatMap> maps;
  for (const auto [kind, layer, head] : heads_) {
    HeatMap& map = maps.emplace_back();
    map.title = fmt::format("{}, layer {}, head {}", kind_title(kind), layer, head);
    map.rows = sentence.queries(kind);
    map.columns = sentence.keys(kind);
    map.causal = kind == AttentionKind::decoder;
    for (int query = 0; query < std::ssize(map.rows); ++query) {
      std::ranges::copy(weights.row({kind, layer, head}, query), std::back_inserter(map.weights));
    }
  }
  if (!overlays_) return maps;
  HeatMap mean = maps.front();
  mean.title = fmt::format("{}, the mean of layer.head", kind_title(heads_.front().kind));
  for (const Head& head : heads_) mean.title += fmt::format(" {}.{}", head.layer, head.head);
  for (std::size_t cell = 0; cell < mean.weights.size(); ++cell) {
    mean.weights[cell] = 0;
    for (const HeatMap& map : maps) mean.weights[cell] += map.weights[cell] / maps.size();
  }
  return {mean};
}

std::string HeatMapMaker::caption() const {
  const std::string model = visible(model_.name());
  if (heads_.empty()) {
    std::string heads;
    for (const auto [layer, head] : model_.alignment_heads()) {
      heads += fmt::format(" {}.{}", layer, head);
    }
    return fmt::format(
        "Encoder-decoder attention in {}, from each word of the translation (rows) to the source "
        "(columns), pooled over the heads that align words best (layer.head{}).",
        model, heads);
  }
  const AttentionKind kind = heads_.front().kind;
  return fmt::format(
      "Softmax weights in {}, from each {} input (rows: queries) to each {} input (columns: "
      "keys). A row sums to 1.",
      model, kind == AttentionKind::encoder ? "encoder" : "decoder",
      kind == AttentionKind::decoder ? "decoder" : "encoder");
}

}  // namespace regard
