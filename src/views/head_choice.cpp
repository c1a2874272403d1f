#include "views/head_choice.h"

#include "base/error.h"

namespace regard {

std::string_view kind_name(AttentionKind kind) {
  constexpr std::array kNames{"encoder", "decoder", "cross"};
  return kNames.at(static_cast<int>(kind));
}

std::string_view kind_title(AttentionKind kind) {
  constexpr std::array kTitles{"Encoder self-attention", "Masked decoder self-attention",
                               "Encoder-decoder attention"};
  return kTitles.at(static_cast<int>(kind));
}

Head checked_head(const Model& model, const HeadChoice& choice) {
  for (const auto [layer, head] : choice.overlay) checked_head(model, {choice.kind, layer, head});
  if (!choice.overlay.empty())
    return {choice.kind.value_or(AttentionKind::cross), choice.overlay[0].layer,
            choice.overlay[0].head};
  const Head chosen{choice.kind.value_or(AttentionKind::cross), choice.layer.value_or(0),
                    choice.head.value_or(0)};
  const std::string_view stack = chosen.kind == AttentionKind::encoder ? "encoder" : "decoder";
  check_range("layer", chosen.layer, model.shape().layers(chosen.kind),
              fmt::format("the {} of {}", stack, model.name()));
  check_range("head", chosen.head, model.shape().heads, model.name());
  return chosen;
}

Head choose_head(const Model& model, const HeadChoice& choice) {
  const Head chosen = checked_head(model, choice);
  if (chosen.kind != AttentionKind::cross || !choice.overlay.empty()) return chosen;
  for (const auto [layer, head] : model.alignment_heads()) {
    if (choice.layer.value_or(layer) == layer && choice.head.value_or(head) == head) {
      return {chosen.kind, layer, head};
    }
  }
  return chosen;
}

void check_range(std::string_view thing, int number, int count, std::string_view owner) {
  if (number >= 0 && number < count) return;
  fail<UsageError>("{0} {1} is out of range: {2} has {0}s 0 to {3}", thing, number, owner,
                   count - 1);
}

}  // namespace regard
