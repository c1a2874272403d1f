// Heat maps as a figure for a paper or slides: plain SVG shapes and text on white.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/error.h"
#include "views/heat_map.h"
#include "views/view.h"

namespace regard {
namespace {

constexpr std::size_t kMostMapsInFigure = 200;
constexpr int kCell = 24;
constexpr int kMargin = 20;
constexpr int kTitleHeight = 30;
constexpr int kLegendHeight = 40;
constexpr int kCaptionLine = 16;
constexpr int kLongestLabel = 24;
constexpr int kNarrowestFigure = 480;
constexpr double kLetterWidth = 7.6;  // a generous mean, since the reader's font is unknown
constexpr double kSlant = 0.7072;     // the sine and cosine of the column labels' 45 degrees

std::string xml_text(std::string text) {
  RE2::GlobalReplace(&text, "&", "&amp;");
  RE2::GlobalReplace(&text, "<", "&lt;");
  RE2::GlobalReplace(&text, ">", "&gt;");
  return text;
}

// Pale to dark blue: lightness falls steadily, so the figure survives printing in grey.
std::string colour_of(float weight) {
  constexpr std::array<std::array<double, 3>, 5> kStops{
      {{246, 249, 253}, {182, 212, 238}, {96, 160, 216}, {36, 100, 178}, {12, 44, 106}}};
  const double place = std::clamp<double>(weight, 0, 1) * (kStops.size() - 1);
  const auto stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  std::string colour = "#";
  for (int channel = 0; channel < 3; ++channel) {
    const double level = std::lerp(kStops[stop][channel], kStops[stop + 1][channel], place - stop);
    colour += fmt::format("{:02x}", std::lround(level));
  }
  return colour;
}

double label_length(std::string_view text) {
  return kLetterWidth * (display_width(label_of(text, kLongestLabel)) + 1);
}

// Text fonts lack the ▁ that starts a word, so it is drawn as a faint underscore.
std::string svg_label(std::string_view text) {
  constexpr std::string_view kWordStart = "▁";
  std::string label = xml_text(label_of(text, kLongestLabel));
  if (!label.starts_with(kWordStart)) return label;
  return R"(<tspan fill="#9ca3af">_</tspan>)" + label.substr(kWordStart.size());
}

std::string masked_cell(int x, int y) {
  return fmt::format(R"(<path d="M{} {}l{size} -{size}m-{half} 0l-{half} {half}m{half} {half})"
                     R"(l{half} -{half}" stroke="#c3c8d0"/>)",
                     x, y + kCell, fmt::arg("size", kCell), fmt::arg("half", kCell / 2));
}

struct Panel {
  std::string svg;
  int width = 0;
  int height = 0;
};

// From the top left corner of the first cell.
std::string cells_of(const HeatMap& map) {
  std::string svg;
  for (int row = 0; row < std::ssize(map.rows); ++row) {
    for (int column = 0; column < std::ssize(map.columns); ++column) {
      const float weight = map.row(row)[column];
      if (map.masked(row, column)) {
        svg += masked_cell(column * kCell, row * kCell);
        continue;
      }
      svg += fmt::format(R"(<rect x="{0}.5" y="{1}.5" width="{2}" height="{2}" fill="{3}"/>)",
                         column * kCell, row * kCell, kCell - 1, colour_of(weight));
    }
    svg += '\n';
  }
  return svg;
}

Panel panel_of(const HeatMap& map) {
  std::string labels;
  double left = 0;
  double top = 0;
  double right = kCell * std::ssize(map.columns);
  for (int row = 0; row < std::ssize(map.rows); ++row) {
    left = std::max(left, label_length(map.rows[row]) + 4);
    labels += fmt::format("<text x=\"-7\" y=\"{}\" text-anchor=\"end\">{}</text>\n",
                          row * kCell + kCell / 2 + 4, svg_label(map.rows[row]));
  }
  for (int column = 0; column < std::ssize(map.columns); ++column) {
    const int x = column * kCell + kCell / 2;
    const double reach = kSlant * label_length(map.columns[column]);
    top = std::max(top, reach + 10);
    right = std::max(right, x + reach);
    labels += fmt::format("<text transform=\"translate({} -6) rotate(-45)\">{}</text>\n", x,
                          svg_label(map.columns[column]));
  }
  const int x = static_cast<int>(left);
  const int y = static_cast<int>(top) + kTitleHeight;
  return {fmt::format("<text y=\"14\" font-size=\"14\" font-weight=\"bold\">{}</text>\n"
                      "<g transform=\"translate({} {})\">\n{}{}</g>\n",
                      xml_text(map.title), x, y, labels, cells_of(map)),
          static_cast<int>(std::max(left + right, kLetterWidth * display_width(map.title))),
          y + kCell * static_cast<int>(map.rows.size())};
}

std::string colour_legend(bool causal) {
  constexpr int kSteps = 20;
  constexpr int kStep = 8;
  std::string svg = R"(<text y="11">0</text>)";
  for (int step = 0; step <= kSteps; ++step) {
    svg += fmt::format(
        R"(<rect x="{}" width="{}" height="14" fill="{}" shape-rendering="crispEdges"/>)",
        12 + step * kStep, kStep, colour_of(static_cast<float>(step) / kSteps));
  }
  svg += fmt::format(R"(<text x="{}" y="11">1</text>)", 17 + (kSteps + 1) * kStep);
  if (causal) svg += masked_cell(220, -5) + R"(<text x="250" y="11">masked</text>)";
  return svg + '\n';
}

std::string draw_figure(std::span<const HeatMap> maps, const std::string& caption) {
  const auto across = static_cast<std::size_t>(std::min(4.0, std::ceil(std::sqrt(maps.size()))));
  std::string body;
  int width = kNarrowestFigure;
  int y = kMargin;
  for (std::size_t first = 0; first < maps.size(); first += across) {
    int x = kMargin;
    int height = 0;
    for (const HeatMap& map : maps.subspan(first, std::min(across, maps.size() - first))) {
      const Panel panel = panel_of(map);
      body += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", x, y, panel.svg);
      x += panel.width + kMargin;
      height = std::max(height, panel.height);
    }
    width = std::max(width, x);
    y += height + kMargin;
  }

  body += fmt::format(R"svg(<g transform="translate({} {})" font-size="11" fill="#4b5563">)svg",
                      kMargin, y);
  body += colour_legend(!maps.empty() && maps.front().causal);
  int baseline = kLegendHeight - kCaptionLine;
  std::istringstream lines(wrapped(caption, (width - 2 * kMargin) / 6));
  for (std::string line; getline(lines, line);) {
    baseline += kCaptionLine;
    body += fmt::format("<text y=\"{}\">{}</text>\n", baseline, xml_text(line));
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#111827" role="img">)"
      "\n<desc>{2}</desc>\n<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{3}</g>\n</svg>\n",
      width, y + baseline + kMargin, xml_text(caption), body);
}

}  // namespace

void write_svg_figure(const Model& model, const HeadChoice& choice,
                      const EachSentence& each_sentence, const Writer& write) {
  const HeatMapMaker maker(model, choice);
  std::vector<HeatMap> maps;
  each_sentence([&](const Sentence& sentence) {
    for (HeatMap& map : maker.maps(sentence)) maps.push_back(std::move(map));
    if (maps.size() > kMostMapsInFigure) {
      fail("a figure holds at most {} maps; give fewer sentences", kMostMapsInFigure);
    }
  });
  write(draw_figure(maps, maker.caption()));
}

}  // namespace regard
