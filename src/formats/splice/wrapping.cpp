// Where a translation's lines end, given where the source's did.
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/ascii.h"
#include "base/breaks.h"
#include "base/unicode.h"
#include "formats/splice/skeleton.h"
#include "text/split/sentences.h"

namespace regard {
namespace {

// A space where a line could end, or an empty place in a script without spaces. Its cost is its
// distance from the ideal place, times `weight`.
struct Gap {
  Range space;
  double weight;
};

using Gaps = std::span<const Gap>;

// The weight of a space before French punctuation, or before what could start a list or a heading.
constexpr double kUnbreakable = 20;

// Subtitles are read a line at a time, so they break `by_sense`: at a comma, and not after "la".
double weight_of(std::string_view before, std::string_view after, bool by_sense) {
  if (is_one_of(byte_at(after, 0), "?!;:%-+*#=>") || after.starts_with("»") ||
      before.ends_with("«")) {
    return kUnbreakable;
  }
  if (!by_sense) return 1;
  if (ends_with_stop(before) || is_one_of(before.back(), ",;:")) return 0.25;
  return count_characters(before) <= 3 ? 2 : 1;
}

std::vector<Gap> find_gaps(std::string_view text, std::span<const Range> kept_parts,
                           bool by_sense) {
  std::vector<Gap> gaps;
  auto kept = kept_parts.begin();
  for (std::size_t word = skip_over(text, 0, kWhiteSpace); word < text.size();) {
    const std::size_t begin = skip_until(text, word, kWhiteSpace);
    const Range space{begin, skip_over(text, begin, kWhiteSpace)};
    while (kept != kept_parts.end() && kept->end <= space.begin) ++kept;
    if (space.end < text.size() && (kept == kept_parts.end() || !kept->overlaps(space))) {
      gaps.push_back(
          {space, weight_of(Range{word, begin}.of(text), text.substr(space.end), by_sense)});
    }
    word = space.end;
  }
  return gaps;
}

void add_unspaced_gaps(std::string_view text, std::span<const Range> kept_parts,
                       std::vector<Gap>& gaps) {
  auto kept = kept_parts.begin();
  for (const std::size_t at : unspaced_line_ends(text)) {
    while (kept != kept_parts.end() && kept->end <= at) ++kept;
    if (kept != kept_parts.end() && kept->begin < at) continue;
    gaps.push_back({{at, at}, code_point_before(text, at).punctuation() ? 0.25 : 1});
  }
  std::ranges::sort(gaps, {}, &Gap::space);
}

// Chooses the cheapest gap near the position `ideal`, and removes it and those before it from
// `gaps`. If it can, it leaves `reserved` gaps for the line ends that are still to be placed.
Range take_gap(Gaps& gaps, double ideal, std::size_t reserved) {
  constexpr std::ptrdiff_t kReach = 4;
  const Gaps open = gaps.first(gaps.size() - std::min(reserved, gaps.size() - 1));
  const auto position = [](const Gap& gap) { return static_cast<double>(gap.space.begin); };
  const auto near = std::ranges::lower_bound(open, ideal, {}, position);
  const auto best = std::ranges::min_element(
      near - std::min(kReach, near - open.begin()), near + std::min(kReach, open.end() - near), {},
      [&](const Gap& gap) { return std::abs(position(gap) - ideal) * gap.weight; });
  gaps = gaps.subspan(best - open.begin() + 1);
  return best->space;
}

// The text's start, the spaces after its sentences, and its end.
std::vector<std::size_t> sentence_edges(std::string_view text) {
  std::vector<std::size_t> edges{0};
  for (std::size_t word = 0, space = 0; (space = text.find(' ', word)) != kNowhere;) {
    const std::string_view next = text.substr(space + 1, 2);
    if (ends_with_stop(Range{word, space}.of(text)) && !starts_in_lower_case(next) && next != "»") {
      edges.push_back(space);
    }
    word = space + 1;
  }
  for (const std::size_t at : unspaced_line_ends(text)) {
    if (code_point_before(text, at).unspaced() && ends_with_stop(text.substr(0, at)))
      edges.push_back(at);
  }
  std::ranges::sort(edges);
  edges.push_back(text.size());
  return edges;
}

// Maps a position in the source to one in the translation, in proportion. If both have the same
// number of sentences, it does so within each sentence.
class PositionMap {
 public:
  PositionMap(std::string_view source, std::string_view translation)
      : from_(sentence_edges(source)), to_(sentence_edges(translation)) {
    if (from_.size() == to_.size()) return;
    from_ = {0, source.size()};
    to_ = {0, translation.size()};
  }

  bool is_sentence_edge(std::size_t position) const {
    return std::ranges::binary_search(from_, position);
  }
  double operator()(std::size_t position) const {
    const std::size_t i = std::ranges::upper_bound(from_, position) - from_.begin() - 1;
    return to_[i] + 1.0 * (position - from_[i]) * (to_[i + 1] - to_[i]) / (from_[i + 1] - from_[i]);
  }

 private:
  std::vector<std::size_t> from_;
  std::vector<std::size_t> to_;
};

// A stretch of the source, the line ends inside it, and its translation.
struct Stretch {
  Range source;
  std::span<const Break> breaks;
  Range target;
  Gaps gaps;
};

// Places `count` line ends, the i-th near `ideal(i)`. The source's own are used first.
template <class Ideal>
std::vector<PlacedBreak> end_lines(Stretch stretch, std::size_t count, Ideal ideal) {
  std::vector<PlacedBreak> placed;
  for (std::size_t i = 0; i < count; ++i) {
    const Break* source = i < stretch.breaks.size() ? &stretch.breaks[i] : nullptr;
    if (!stretch.gaps.empty()) {
      placed.push_back({take_gap(stretch.gaps, ideal(i), count - i - 1), source});
    } else if (source != nullptr && source->role != Role::space) {
      placed.push_back({{stretch.target.end, stretch.target.end}, source, true});
    }
  }
  return placed;
}

// Lines keep their proportions, but a longer text first fills the last line.
std::vector<PlacedBreak> follow_source_lines(const Stretch& stretch) {
  if (stretch.breaks.empty()) return {};
  const double full_lines = stretch.breaks.back().offset - stretch.source.begin;
  const double room = full_lines + full_lines / stretch.breaks.size();
  const double from = stretch.source.size();
  const double to = stretch.target.size();
  const double scale = to <= from ? to / from : std::max(1.0, to / std::max(from, room));
  return end_lines(stretch, stretch.breaks.size(), [&](std::size_t i) {
    return stretch.target.begin + scale * (stretch.breaks[i].offset - stretch.source.begin);
  });
}

// `position_of` gives the place in `text` of one of the `breaks`.
std::size_t longest_line(std::string_view text, Range range, std::size_t margin, const auto& breaks,
                         auto position_of) {
  std::size_t longest = 0;
  for (std::size_t i = 0; i <= breaks.size(); ++i) {
    const std::size_t end = i < breaks.size() ? position_of(breaks[i]) : range.end;
    const Range line = without_white_edges(text, {std::exchange(range.begin, end), end});
    longest = std::max(longest, (i == 0 ? margin : 0) + count_columns(line.of(text)));
  }
  return longest;
}

// Follows the source's lines, and wraps anew if one of them would then be wider than `width`.
std::vector<PlacedBreak> fill_lines(std::string_view source, std::string_view target,
                                    const Stretch& stretch, std::size_t margin, std::size_t width) {
  std::vector<PlacedBreak> placed = follow_source_lines(stretch);
  if (width == 0) return placed;
  width = std::max(width, longest_line(source, stretch.source, margin, stretch.breaks,
                                       [](const Break& line_end) { return line_end.offset; }));
  const auto fits = [&] {
    return longest_line(target, stretch.target, margin, placed,
                        [](const PlacedBreak& line_end) { return line_end.space.begin; }) <= width;
  };
  // Try as few lines of even length as will do, broken by sense if that fits and else by length.
  std::vector<Gap> plain_gaps(stretch.gaps.begin(), stretch.gaps.end());
  for (Gap& gap : plain_gaps) gap.weight = gap.weight < kUnbreakable ? 1 : gap.weight;
  const std::size_t fewest = std::max(
      stretch.breaks.size(), (margin + count_columns(stretch.target.of(target))) / (width + 1));
  for (const std::size_t count : {fewest, fewest + 1}) {
    for (const Gaps gaps : {stretch.gaps, Gaps(plain_gaps)}) {
      if (fits()) return placed;
      placed = end_lines(
          {stretch.source, stretch.breaks, stretch.target, gaps}, count, [&](std::size_t i) {
            return stretch.target.begin +
                   (i + 1.0) * (margin + stretch.target.size()) / (count + 1) - margin;
          });
    }
  }
  return placed;
}

}  // namespace

std::vector<PlacedBreak> place_breaks(const Skeleton& skeleton, std::string_view source,
                                      std::string_view target, std::span<const Range> kept) {
  const std::span<const Break> breaks = skeleton.breaks;
  const std::size_t line_width = skeleton.syntax->line_width;
  if (breaks.empty() && line_width == 0) return {};
  const PositionMap map(source, target);
  const auto comes_first = [&](const Break& line_end) {
    return line_end.role == Role::cue_break || map.is_sentence_edge(line_end.offset);
  };
  std::vector<Gap> all_gaps = find_gaps(target, kept, line_width > 0);
  // A line end that reads as a space has no place in a script without them.
  const auto is_soft = [](const Break& line_end) { return line_end.role == Role::space; };
  if (line_width > 0 || !std::ranges::all_of(breaks, is_soft))
    add_unspaced_gaps(target, kept, all_gaps);
  std::size_t reserved = std::ranges::count_if(breaks, comes_first);

  std::vector<PlacedBreak> placed;
  Stretch rest{{0, source.size()}, breaks, {0, target.size()}, all_gaps};
  while (true) {
    const auto cut = std::ranges::find_if(rest.breaks, comes_first);
    const bool is_last = cut == rest.breaks.end();
    Stretch stretch = rest;
    Range space{target.size(), target.size()};
    const bool has_gap = !rest.gaps.empty();
    if (!is_last) {
      if (has_gap) space = take_gap(rest.gaps, map(cut->offset), --reserved);
      stretch = {{rest.source.begin, cut->offset},
                 {rest.breaks.begin(), cut},
                 {rest.target.begin, space.begin},
                 stretch.gaps.first(stretch.gaps.size() - rest.gaps.size() - has_gap)};
    }
    const std::size_t margin = stretch.source.begin == 0 ? skeleton.margin : 0;
    std::ranges::copy(fill_lines(source, target, stretch, margin, line_width),
                      std::back_inserter(placed));
    if (is_last) return placed;
    if (has_gap || cut->role != Role::space) placed.push_back({space, &*cut, !has_gap});
    rest.source.begin = cut->offset + 1;
    rest.target.begin = space.end;
    rest.breaks = {cut + 1, rest.breaks.end()};
  }
}

}  // namespace regard
