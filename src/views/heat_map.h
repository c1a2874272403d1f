// A labelled matrix of weights, before it is drawn in a terminal or as a figure.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "views/head_choice.h"
#include "views/sentence.h"
#include "views/terminal_text.h"

namespace regard {

struct HeatMap {
  std::string title;
  std::vector<std::string> rows;     // what looks
  std::vector<std::string> columns;  // what is looked at
  std::vector<float> weights;        // [rows, columns]
  bool causal = false;

  std::span<const float> row(int index) const {
    return std::span(weights).subspan(index * columns.size(), columns.size());
  }
  bool masked(int row, int column) const { return causal && column > row; }
};

// Which words of the source each word of the translation looked at, by the alignment heads.
HeatMap word_map(const Sentence& sentence);

// What a HeadChoice asks to see: with nothing chosen the word map, with a layer but no head each
// head of that layer, with an overlay the mean of its heads, and otherwise one head.
class HeatMapMaker {
 public:
  HeatMapMaker(const Model& model, const HeadChoice& choice);

  std::vector<HeatMap> maps(const Sentence& sentence) const;
  std::string caption() const;  // says what the maps show

 private:
  const Model& model_;
  bool overlays_;
  std::vector<Head> heads_;
};

// Shades of characters carry the weights, and colour only adds to them.
// A map too wide for the terminal is drawn as several panels, one under another.
std::string draw_in_terminal(const HeatMap& map, TerminalStyle style);

}  // namespace regard
