#include "text/typeset/spaces.h"

#include <algorithm>

#include "base/unicode.h"

namespace regard {
namespace {

std::vector<Range> space_runs(std::string_view text) {
  std::vector<Range> runs;
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    if (!c.space()) continue;
    c.end = after_spaces(text, c.begin);
    runs.push_back(c.range());
  }
  return runs;
}

// What stands on each side of a space: a word, or else a character.
std::pair<std::string_view, std::string_view> neighbours(std::string_view text, Range gap) {
  const Range left = word_before(text, gap.begin);
  const Range right = word_at(text, gap.end);
  return {(left.empty() ? code_point_before(text, gap.begin).range() : left).of(text),
          (right.empty() ? code_point_at(text, gap.end).range() : right).of(text)};
}

}  // namespace

TextEdits plain_spaces(std::string_view text) {
  TextEdits edits;
  for (const Range run : space_runs(text)) {
    if (run.of(text) != " ") edits.push_back({run, " "});
  }
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    if (c.among(kInvisibleBreaks)) edits.push_back({c.range(), ""});
  }
  return edits;
}

TextEdits restore_spaces(std::string_view translation, std::string_view source) {
  TextEdits edits;
  std::vector<Range> free = space_runs(translation);
  for (const Range run : space_runs(source)) {
    const std::string_view special = run.of(source);
    if (special.find_first_not_of(' ') == special.npos) continue;
    const bool line_break = special.find('\n') != special.npos;
    const auto theirs = neighbours(source, run);
    const auto cost = [&](Range gap) {
      const auto [our_left, our_right] = neighbours(translation, gap);
      const double distance = static_cast<double>(gap.begin) / translation.size() -
                              static_cast<double>(run.begin) / source.size();
      if (line_break) return std::abs(distance) + (gap.of(translation) == " " ? 0 : 1);
      return std::abs(distance) - (our_left == theirs.first ? 1 : 0) -
             (our_right == theirs.second ? 1 : 0);
    };
    const auto best = std::ranges::min_element(free, {}, cost);
    if (best != free.end() && (line_break || cost(*best) < 0)) {
      edits.push_back({*best, std::string(special)});
      free.erase(best);
    } else if (line_break) {
      edits.push_back({{translation.size(), translation.size()}, std::string(special)});
    }
  }
  return edits;
}

}  // namespace regard
