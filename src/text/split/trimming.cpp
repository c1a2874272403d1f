#include "text/split/trimming.h"

#include <algorithm>

#include "base/unicode.h"
#include "text/split/list_marks.h"
#include "text/split/sentences.h"

namespace regard {
namespace {

constexpr std::u32string_view kOrnaments = U"-–—*+>#=|_~·/";

class Trimmer {
 public:
  explicit Trimmer(const Passage& passage)
      : text_(passage.text), literals_(passage.literals), range_{0, text_.size()} {}

  Range run() {
    // Real text has a few layers at most, and a limit keeps the time linear on any other.
    constexpr int kMostLayers = 16;
    for (int layer = 0; layer < kMostLayers && !range_.empty(); ++layer) {
      const Range before = range_;
      shrink(without_spaces(text_, range_));
      trim_literals();
      trim_marks();
      trim_brackets();
      if (range_ == before) break;
    }
    return range_;
  }

 private:
  std::string_view inside() const { return range_.of(text_); }

  // Never into a literal.
  void shrink(Range to) {
    if (!literals_.empty()) {
      to.begin = std::min(to.begin, literals_.front().range.begin);
      to.end = std::max(to.end, literals_.back().range.end);
    }
    range_ = {to.begin, std::max(to.begin, to.end)};
  }

  static bool is_decoration(const Literal& literal) {
    return literal.kind == Literal::Kind::symbol && !any_code_point(literal.text, [](CodePoint c) {
             return c.among(U"<≤≥±¥₹₽½¼¾");
           });
  }

  void trim_literals() {
    if (!literals_.empty() && literals_.front().range.begin == range_.begin &&
        is_decoration(literals_.front())) {
      range_.begin = literals_.front().range.end;
      literals_ = literals_.subspan(1);
    }
    if (literals_.empty() || literals_.back().range.end != range_.end) return;
    const Literal& last = literals_.back();
    const CodePoint before = code_point_before(text_, before_spaces(text_, last.range.begin));
    if (is_decoration(last) || (before.among(U":.!?") && last.kind != Literal::Kind::term)) {
      range_.end = last.range.begin;
      literals_ = literals_.first(literals_.size() - 1);
    }
  }

  void trim_marks() {
    const auto ornament = [](CodePoint c) { return c.among(kOrnaments) || c.among(kBullets); };
    const std::string_view text = inside();
    std::size_t begin =
        skip_forward(text, 0, [&](CodePoint c) { return ornament(c) || c.among(U".,;:!?)]"); });
    const CodePoint next = code_point_at(text, begin);
    const bool pairs_up = begin > 0 && (text[0] == '*' || text[0] == '_') && !next.space();
    if (next.digit() || pairs_up) begin = 0;  // "-5 degrees", "*very* good"
    if (begin == 0) begin = list_mark_length(text);

    std::size_t end = skip_back(text, text.size(), ornament);
    if (!code_point_before(text, end).space()) end = text.size();
    shrink(Range{begin, std::max(begin, end)}.shifted(range_.begin));
  }

  void trim_brackets() {
    const std::string_view text = inside();
    for (const std::string_view pair : {"()", "[]", "**", "__"}) {
      if (text.size() < 2 || text.front() != pair[0] || text.back() != pair[1]) continue;
      const std::size_t begin = std::min(text.find_first_not_of(pair[0]), text.size());
      const std::size_t end = text.find_last_not_of(pair[1]) + 1;
      if (begin >= end || text.find_first_of(pair, begin) < end) continue;
      shrink(Range{begin, end}.shifted(range_.begin));
      return;
    }
    // Brackets may hold others: "(see [this](link))".
    int depth = 0;
    const auto closes =
        std::ranges::find_if(text, [&](char c) { return (depth += (c == '(') - (c == ')')) == 0; });
    if (text.starts_with('(') && closes == text.end() - 1)
      shrink(Range{1, text.size() - 1}.shifted(range_.begin));
  }

  std::string_view text_;
  std::span<const Literal> literals_;  // those inside `range_`
  Range range_;
};

}  // namespace

Range trimmed(const Passage& passage) { return Trimmer(passage).run(); }

std::vector<Range> sentences_of(const Passage& passage, const LanguageRules& rules) {
  std::string text = passage.text;
  std::vector<Range> words;
  for (const Literal& literal : passage.literals) {
    if (literal.text == "\\n" && literal.range.size() == 2) {  // it parts sentences as a space does
      text.replace(literal.range.begin, 2, "  ");
      continue;
    }
    // The splitter knows what an emoji or an ellipsis means, and reads names as they are.
    const bool read = literal.kind == Literal::Kind::word || literal.text == "…" ||
                      (literal.kind == Literal::Kind::symbol &&
                       !any_code_point(literal.text, [](CodePoint c) { return !c.pictograph(); }));
    if (!read || literal.kind == Literal::Kind::kept) words.push_back(literal.range);
  }
  return split_sentences(text, rules, words);
}

std::vector<Range> pieces_of(const Passage& passage) {
  std::vector<Range> pieces = passage.gaps();
  std::erase_if(pieces, [](Range gap) { return gap.empty(); });
  return pieces;
}

bool has_words(const Passage& passage, const LanguageRules& rules) {
  for (const Range gap : passage.gaps()) {
    const std::string_view text = gap.of(passage.text);
    for (CodePoint c; (c = code_point_at(text, c.end));) {
      if (!c.letter()) continue;
      const Range word{c.begin, skip_forward(text, c.end, [](CodePoint l) { return l.letter(); })};
      const bool one_letter = word.end == c.end && c.cased();
      const bool in_code =
          c.cased() && word.size() <= 3 &&
          (code_point_before(text, word.begin).digit() || code_point_at(text, word.end).digit());
      if (!one_letter && !in_code && !rules.symbols.has(word.of(text))) return true;
      c.end = word.end;
    }
  }
  return false;
}

}  // namespace regard
