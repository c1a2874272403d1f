#include "text/quantity/unit_finder.h"

#include <unicode/uchar.h>

#include "text/locale.h"

namespace regard {

const Unit* find_kind(const std::vector<Unit>& units, Unit::Kind kind) {
  const auto found = std::ranges::find(units, kind, &Unit::kind);
  return found == units.end() ? nullptr : &*found;
}

UnitMatch UnitFinder::at(std::size_t position) const {
  UnitMatch match = table_for<UnitNames>(language_).units.longest_at(text_, position);
  const CodePoint first = code_point_at(text_, position);
  // Any currency sign stands for itself, with the capitals before it: ₪, MX$, CN¥.
  const CodePoint sign = code_point_at(text_, skip_forward(text_.substr(0, position + 3), position,
                                                           [](CodePoint c) { return c.upper(); }));
  if (match.range.end < sign.end &&
      u_charType(static_cast<UChar32>(sign.code)) == U_CURRENCY_SYMBOL) {
    const Range name{position, sign.end};
    return {name, {{Unit::Kind::currency, std::string(name.of(text_))}}};
  }
  // A short name may be something else: "5 in 10", "5 l'an", "3 t-shirts", "5G", or "1C" alone.
  const std::string_view name = match.range.of(text_);
  const std::size_t next = after_spaces(text_, match.range.end);
  const bool small_word = language_.minor_words.has(lower_cased(name)) &&
                          code_point_before(text_, position).space() &&
                          !code_point_at(text_, next).among(U".,)") &&
                          !language_.after_units.has(word_at(text_, next).of(text_));
  const bool opens_word = match.range == first.range() && first.letter() &&
                          code_point_at(text_, first.end).among(U"'’-") &&
                          code_point_at(text_, next + 1).letter();
  const bool is_code = first.upper() && first.end == text_.size() && position > 0 &&
                       text_.find_first_not_of("0123456789") == position;
  const bool other_case = name.size() == 1 && (first.among(U"GMST") || is_code);
  if (small_word || opens_word || other_case || (first.among(U"\"”'’") && !is_prime(first)))
    return {{position, position}, {}};
  return match;
}

// Whether a quotation mark stands for inches or feet: it follows a digit, and closes no quotation.
bool UnitFinder::is_prime(CodePoint mark) const {
  constexpr std::size_t kReach = 400;
  const bool single = mark.among(U"'’");
  const std::size_t from = character_boundary(text_, mark.begin - std::min(mark.begin, kReach));
  const std::string_view before = Range{from, mark.begin}.of(text_);
  const bool quoted = any_code_point(before, [&](CodePoint c) {
    return c.among(single ? U"'‘" : U"\"“„") && !code_point_before(before, c.begin).alphanumeric();
  });
  return code_point_before(text_, mark.begin).digit() && !quoted &&
         !(single && code_point_at(text_, mark.end).letter());
}

std::size_t UnitFinder::after_link(std::size_t position) const {
  Range link = word_at(text_, position);
  if (!language_.unit_links.has(link.of(text_))) return position;
  if (code_point_at(text_, link.end).among(U"'’")) link.end = code_point_at(text_, link.end).end;
  return after_spaces(text_, link.end);
}

UnitMatch UnitFinder::at_or_after_link(std::size_t position) const {
  UnitMatch match = at(position);
  return match.values.empty() ? at(after_link(position)) : match;
}

UnitMatch UnitFinder::ending(Range window, Unit::Kind kind) const {
  constexpr std::size_t kLongestName = 14;
  for (std::size_t begin = std::max(window.begin, window.end - std::min(window.end, kLongestName));
       begin < window.end; ++begin) {
    if (code_point_at(text_, begin).letter() && code_point_before(text_, begin).letter()) continue;
    UnitMatch match = at(begin);
    std::erase_if(match.values, [&](const Unit& unit) { return unit.kind != kind; });
    if (!match.values.empty() && match.range.end == window.end) return match;
  }
  return {};
}

std::vector<Unit> UnitFinder::outside(const std::vector<Range>& taken) const {
  std::vector<Unit> units;
  auto next = taken.begin();
  for (CodePoint c; (c = code_point_at(text_, c.end));) {
    if (next != taken.end() && next->begin <= c.begin) {
      c.end = std::max(c.end, next++->end);
      continue;
    }
    const UnitMatch match = c.space() ? UnitMatch{} : at(c.begin);
    // With no number beside it, a name as short as "m" or "am" is likelier to be something else.
    if (match.range.size() > 2 || !c.letter()) {
      units.insert(units.end(), match.values.begin(), match.values.end());
    }
    if (c.cased()) c.end = std::max(match.range.end, word_at(text_, c.begin).end);
  }
  return units;
}

std::size_t UnitFinder::end_with_stop(Range name) const {
  constexpr std::size_t kLongestAbbreviation = 4;
  const bool abbreviated =
      name.size() > 1 && ends_with_letter(name.of(text_)) &&
      (name.size() <= kLongestAbbreviation || name.of(text_).find('.') != text_.npos);
  const std::size_t more =
      skip_forward(text_, name.end, [](CodePoint c) { return c.space() || c.punctuation(); });
  const bool stop = code_point_at(text_, name.end).code == '.' && more < text_.size();
  return abbreviated && stop ? name.end + 1 : name.end;
}

}  // namespace regard
