// Naming one attention head out of the model's three kinds, their layers and their heads.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "regard/model.h"

namespace regard {

std::string_view kind_name(AttentionKind kind);   // "cross": in options and in JSON
std::string_view kind_title(AttentionKind kind);  // "Encoder-decoder attention"

// What the user asked for.
struct HeadChoice {
  std::optional<AttentionKind> kind;
  std::optional<int> layer;
  std::optional<int> head;
  std::vector<HeadIndex> overlay{};  // heads to draw as one, in place of `layer` and `head`

  bool any() const { return kind || layer || head || !overlay.empty(); }
};

// Fills in what was left open: the best alignment head that fits the choice, else the first.
Head choose_head(const Model& model, const HeadChoice& choice);
// The same with 0 for what is not chosen, which spares fp32 the search for alignment heads.
Head checked_head(const Model& model, const HeadChoice& choice);

// A UsageError that gives the range, unless 0 <= number < count. `owner` has the `thing`s.
void check_range(std::string_view thing, int number, int count, std::string_view owner);

}  // namespace regard
