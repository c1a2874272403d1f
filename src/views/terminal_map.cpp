#include <fmt/format.h>

#include <algorithm>

#include "views/heat_map.h"
#include "views/view.h"

namespace regard {
namespace {

struct Shade {
  float from;
  std::string_view glyph;
  std::string_view colour;  // of the 256, and chosen to show on both light and dark
};

constexpr std::array<Shade, 4> kShades{{{0.05F, "░", "38;5;33"},
                                        {0.25F, "▒", "38;5;99"},
                                        {0.5F, "▓", "38;5;169"},
                                        {0.75F, "█", "38;5;208"}}};
constexpr std::string_view kSmallGlyph = "·";
constexpr std::string_view kMaskedGlyph = "╱";
constexpr int kNarrowestCell = 3;  // with the space that follows it
constexpr int kWidestCell = 7;

std::string repeated(std::string_view glyph, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += glyph;
  return text;
}

std::string shaded_cell(float weight, int width, TerminalStyle style) {
  const auto reached =
      std::ranges::upper_bound(kShades, weight, {}, &Shade::from) - kShades.begin();
  if (reached == 0) return style.dim(kSmallGlyph) + std::string(width - 1, ' ');
  const Shade& shade = kShades[reached - 1];
  return style.paint(shade.colour, repeated(shade.glyph, width));
}

std::string shade_legend(bool causal, TerminalStyle style) {
  std::string legend = fmt::format("{} under {}", style.dim(kSmallGlyph), kShades.front().from);
  for (const Shade& shade : kShades) {
    legend += fmt::format("  {} {}+", shaded_cell(shade.from, 2, style), shade.from);
  }
  if (causal) legend += fmt::format("  {} masked", style.dim(repeated(kMaskedGlyph, 2)));
  return legend + '\n';
}

// Labels that are wider than their cell climb over the ones to their right:
//   European
//   │  Economic
//   │  │  Area
std::string column_heading(std::span<const std::string> labels, int margin, int cell,
                           TerminalStyle style) {
  const int count = static_cast<int>(labels.size());
  const auto cells_under = [&](int column) { return display_width(labels[column]) / cell + 1; };
  std::vector<int> heights(count);
  for (int column = count - 1; column >= 0; --column) {
    for (int other = column + 1; other < std::min(count, column + cells_under(column)); ++other) {
      heights[column] = std::max(heights[column], heights[other] + 1);
    }
  }
  std::string lines;
  for (int height = *std::ranges::max_element(heights); height >= 0; --height) {
    int used = -margin;
    for (int column = 0; column < count; ++column) {
      if (heights[column] < height) continue;
      const bool stem = heights[column] > height;
      lines.append(column * cell - used, ' ').append(stem ? style.dim("│") : labels[column]);
      used = column * cell + (stem ? 1 : display_width(labels[column]));
    }
    lines += '\n';
  }
  return lines;
}

struct Labels {
  Labels(std::span<const std::string> texts, int widest) {
    for (const std::string& text : texts) {
      all.push_back(label_of(text, widest));
      width = std::max(width, display_width(all.back()));
    }
  }

  std::vector<std::string> all;
  int width = 0;
};

// The map's columns [first, end), each `cell` characters wide.
std::string draw_columns(const HeatMap& map, const Labels& rows, const Labels& columns, int first,
                         int end, int cell, TerminalStyle style) {
  const auto strongest = [&](int row) {
    return std::ranges::max_element(map.row(row)) - map.row(row).begin();
  };
  const auto row_line = [&](int row) {
    const std::span<const float> weights = map.row(row);
    std::string line = padded_left(rows.all[row], rows.width);
    for (int column = first; column < end; ++column) {
      line += ' ';
      line += map.masked(row, column) ? style.dim(repeated(kMaskedGlyph, cell - 1))
                                      : shaded_cell(weights[column], cell - 1, style);
    }
    if (const auto best = strongest(row); best >= first && best < end && weights[best] > 0) {
      line += ' ' + style.dim(fmt::format("{:.2f}", weights[best])) + ' ' + columns.all[best];
    }
    return line.erase(line.find_last_not_of(' ') + 1) + '\n';
  };
  // One of several panels leaves out the rows that show nothing in it.
  const auto shown = [&](int row) {
    return std::ranges::max(map.row(row).subspan(first, end - first)) >= kShades.front().from ||
           (strongest(row) >= first && strongest(row) < end);
  };

  std::string text = column_heading(std::span(columns.all).subspan(first, end - first),
                                    rows.width + 1, cell, style);
  const int count = static_cast<int>(map.rows.size());
  for (int row = 0; row < count; ++row) {
    if (shown(row) || (row > 0 && row + 1 < count && shown(row - 1) && shown(row + 1))) {
      text += row_line(row);
    } else if (row == 0 || shown(row - 1)) {
      text += style.dim(padded_left("⋮", rows.width)) + '\n';
    }
  }
  return text;
}

}  // namespace

std::string draw_in_terminal(const HeatMap& map, TerminalStyle style) {
  const int count = static_cast<int>(map.columns.size());
  if (count == 0) return {};
  const Labels rows(map.rows, style.columns / 5);
  const Labels columns(map.columns, style.columns / 6);
  // Row label, cells, then the row's largest weight and its column's label.
  const int room = style.columns - (rows.width + 1) - (5 + columns.width);
  const int most = std::max(1, room / kNarrowestCell);
  const int panels = (count + most - 1) / most;
  const int each = (count + panels - 1) / panels;
  const int cell =
      std::max(kNarrowestCell, std::min({room / each, columns.width + 1, kWidestCell}));
  std::string text;
  for (int first = 0; first < count; first += each) {
    const int end = std::min(count, first + each);
    text += '\n';
    if (panels > 1) text += style.dim(fmt::format("columns {} to {}", first, end - 1)) + '\n';
    text += draw_columns(map, rows, columns, first, end, cell, style);
  }
  return text;
}

void write_terminal_maps(const Model& model, const HeadChoice& choice, TerminalStyle style,
                         const EachSentence& each_sentence, const Writer& write) {
  const HeatMapMaker maker(model, choice);
  std::string legend;
  each_sentence([&](const Sentence& sentence) {
    write(wrapped(visible(sentence.source), style.columns) +
          style.bold(wrapped(visible(sentence.translation), style.columns)));
    for (const HeatMap& map : maker.maps(sentence)) {
      write('\n' + style.bold(map.title) + '\n' + draw_in_terminal(map, style));
      legend = shade_legend(map.causal, style);
    }
    write("\n");
  });
  if (!legend.empty()) write(legend + wrapped(maker.caption(), style.columns));
}

}  // namespace regard
