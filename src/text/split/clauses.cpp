#include "text/split/clauses.h"

#include <algorithm>
#include <cmath>

#include "base/breaks.h"
#include "base/unicode.h"

namespace regard {
namespace {

struct BreakPoint {
  std::size_t position;  // where the next part starts
  ClauseBreak strength;
  bool in_brackets;
};

ClauseBreak strength_at(std::string_view text, CodePoint here, const LanguageRules& rules) {
  const CodePoint before = code_point_before(text, here.begin);
  if (before.among(U"；：")) return ClauseBreak::semicolon;
  if (before.among(U"，、")) return ClauseBreak::comma;
  if (!before.space() || here.space()) return ClauseBreak::anywhere;

  const CodePoint mark = code_point_before(text, before_spaces(text, here.begin));
  const bool joins = rules.conjunctions.has(lower_cased(word_at(text, here.begin).of(text)));
  if (mark.among(U";:.!?—–-")) return ClauseBreak::semicolon;
  if (mark.code == ',') return joins ? ClauseBreak::comma_and_conjunction : ClauseBreak::comma;
  return joins ? ClauseBreak::conjunction : ClauseBreak::space;
}

// Whether a cut would part a word or a number, even at the weakest break.
bool inside_word(std::string_view text, CodePoint here) {
  const CodePoint before = code_point_before(text, here.begin);
  return here.space() || (before.digit() && here.digit()) || (before.lower() && here.lower());
}

std::vector<BreakPoint> break_points(const Passage& passage, const LanguageRules& rules,
                                     ClauseBreak weakest) {
  const std::string_view text = passage.text;
  const std::vector<std::size_t> between_words = unspaced_line_ends(text);
  std::vector<BreakPoint> points;
  auto literal = passage.literals.begin();
  int depth = 0;
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    ClauseBreak strength = strength_at(text, c, rules);
    if (std::ranges::binary_search(between_words, c.begin))
      strength = std::max(strength, ClauseBreak::space);
    if (c.begin > 0 && strength >= weakest && !inside_word(text, c)) {
      points.push_back({c.begin, strength, depth > 0});
    }
    if (literal != passage.literals.end() && literal->range.begin <= c.begin) {
      c.end = (literal++)->range.end;
    } else if (c.among(U"([)]")) {
      depth = c.among(U"([") ? depth + 1 : std::max(depth - 1, 0);
    }
  }
  return points;
}

}  // namespace

std::vector<Range> split_clauses(const Passage& passage, const LanguageRules& rules,
                                 std::size_t count, ClauseBreak weakest) {
  const std::vector<BreakPoint> points = break_points(passage, rules, weakest);
  const std::size_t size = passage.text.size();
  const double share = static_cast<double>(size) / static_cast<double>(count);
  std::vector<Range> parts;
  std::size_t begin = 0;
  for (auto first = points.begin(); static_cast<double>(size - begin) > 1.4 * share;) {
    // A stronger break is worth some distance from the even cut, but no tiny part.
    auto best = points.end();
    double best_worth = 0;
    for (auto point = first; point != points.end(); ++point) {
      const double off = static_cast<double>(point->position - begin) / share - 1;
      if (off > 0.75 && best != points.end()) break;
      const double worth = static_cast<int>(point->strength) - (point->in_brackets ? 2 : 0) -
                           3 * std::abs(off) - (std::abs(off) > 0.75 ? 10 : 0);
      if (best == points.end() || worth > best_worth) {
        best = point;
        best_worth = worth;
      }
    }
    if (best == points.end()) break;
    parts.push_back({begin, best->position});
    begin = best->position;
    first = best + 1;
  }
  parts.push_back({begin, size});
  return parts;
}

}  // namespace regard
