#include "formats/tables/formulas.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/splice/escapes.h"

namespace regard {
namespace {

// A cell, a range or a name, as Excel or OpenDocument writes it.
constexpr std::string_view kReference = R"((?:'[^']*'|[\w$!:.\[\]])+)";

// A file may hold a formula once for a whole column, so "A2" stands for "A:A".
std::string as_copied_down(std::string range) {
  static const RE2 moving_cell(R"(^(?:[^:]*[!.])?\$?([A-Z]{1,3})\d+\]?$)");
  RE2::Replace(&range, moving_cell, "\\1:\\1");
  return range.substr(0, kEnoughOfACell);
}

// The argument in which a call looks for the nearest key, and so needs the keys in order.
std::string_view sorted_argument(std::string_view function,
                                 std::span<const std::string_view> arguments) {
  const auto is_exact = [&](std::size_t mode) {
    return mode < arguments.size() && (arguments[mode].empty() || arguments[mode] == "0" ||
                                       arguments[mode].starts_with("FALSE"));
  };
  const bool is_nearest = function == "LOOKUP" || (function == "MATCH" && !is_exact(2)) ||
                          (is_listed(function, "VLOOKUP HLOOKUP") && !is_exact(3));
  return is_nearest && arguments.size() > 1 ? arguments[1] : "";
}

}  // namespace

void Formulas::keep(std::string_view text) { kept_.insert(folded(text)); }

void Formulas::note_name(std::string_view name, std::string_view cells, int column) {
  ranges_[folded(name)] = {std::string(cells), column};
}

void Formulas::note_formula(std::string_view formula) {
  static const RE2 string(R"re(([(=&>]?)\s*"((?:[^"]|"")*)"\s*([&=<]?))re"), joint(R"("\s*&\s*")"),
      choices(R"re(^"[^"]*,[^"]*"$)re");
  static const RE2 inside(R"re((?i)\b(?:SEARCH|FIND|SUBSTITUTE|MID|RIGHT)\(|"\*"\s*&)re"),
      at_start(R"re((?i)\bLEFT\(|&\s*"\*")re"),
      date_name(R"re((?i)\bTEXT\(.*"(?:m{3,4}|d{3,4})")re");
  static const RE2 comparison(
      R"re((?i)(?:\wIFS?|LOOKUP|MATCH|EXACT|UNIQUE|SWITCH|\bD(?:SUM|COUNTA?|GET|AVERAGE|MIN|MAX))\(|[^:]=|<>)re");
  static const RE2 other_operands(R"(SUBSTITUTE|EXACT|\{)");
  if (formula.empty()) return;
  exist_ = true;
  compare_ = compare_ || has_match(formula, comparison);
  note_sought_cells(formula);
  note_joined_cells(formula);
  names_sheets_ = names_sheets_ || formula.find("INDIRECT") != kNowhere;
  if (formula.find("LOOKUP(") != kNowhere || formula.find("MATCH(") != kNowhere)
    note_sorted_lookups(formula);
  if (!is_one_of('"', formula)) return;
  names_dates_ = names_dates_ || has_match(formula, date_name);

  const Columns columns = columns_read_by(formula);
  const std::string_view around = has_match(formula, inside)     ? "*{}*"
                                  : has_match(formula, at_start) ? "{}*"
                                                                 : "{}";
  const bool is_choices = has_match(formula, choices);
  const bool has_other_operands = has_match(formula, other_operands);
  std::string joined(formula);
  RE2::GlobalReplace(&joined, joint, "");
  re2::StringPiece rest = as_piece(joined);
  for (std::string before, text, after;
       RE2::FindAndConsume(&rest, string, &before, &text, &after);) {
    RE2::GlobalReplace(&text, "\"\"", "\"");
    // The results of IF(…,"Y","N") are not searched for.
    const bool is_operand =
        has_other_operands || text.size() > 2 || !before.empty() || !after.empty();
    keep_criterion(text, is_operand ? around : "{}", columns);
    // The choices of a list that drops down are one string.
    for (std::size_t at = 0, end = 0; is_choices && at < text.size(); at = end + 1)
      keep(Range{at, end = skip_until(text, at, ",")}.of(text));
  }
}

// Those that the formula names or, if it also has names or offsets, any.
Formulas::Columns Formulas::columns_read_by(std::string_view formula) {
  static const RE2 reference(R"((?:^|[^\w"])\$?([A-Z]{1,3})(?:\$?\d+\b|:\$?([A-Z]{1,3})\b))");
  static const RE2 plain(
      R"re("(?:[^"]|"")*"|'[^']*'|\w+!|\$?[A-Z]{1,3}(?:\$?\d+\b|:\$?[A-Z]{1,3}\b)|[\w.]+\(|TRUE|FALSE|^of:)re");
  std::set<int> columns;
  re2::StringPiece rest = as_piece(formula);
  for (std::string first, last; RE2::FindAndConsume(&rest, reference, &first, &last);)
    columns.insert({column_number(first), column_number(last.empty() ? first : last)});
  std::string names(formula);
  RE2::GlobalReplace(&names, plain, "");
  const bool is_indirect = has_letter(names) || formula.find("OFFSET") != kNowhere ||
                           formula.find("INDIRECT") != kNowhere;
  return columns.empty() || is_indirect ? kAllColumns
                                        : Columns{*columns.begin(), *columns.rbegin()};
}

// As COUNTIF takes it: "Done", "<>Done" or "D?n*". `around` adds the wildcards of a search.
void Formulas::keep_criterion(std::string_view text, std::string_view around, Columns columns) {
  static const RE2 star(R"((?:\\\.)?\\\*)"), question_mark(R"(\\\?)");
  const std::string bare = folded(text.substr(skip_over(text, 0, "<>=")));
  keep(text);
  keep(bare);
  const std::string wanted = fmt::format(fmt::runtime(around), bare);
  if (!has_letter(bare) || wanted.find_first_of("*?") == kNowhere || bare.size() > kEnoughOfACell ||
      wildcards_.size() == kMostSearches)
    return;
  std::string pattern = RE2::QuoteMeta(replace_characters(wanted, "\\~", {"?", ""}));
  RE2::GlobalReplace(&pattern, star, ".*");
  RE2::GlobalReplace(&pattern, question_mark, ".");
  wildcards_.try_emplace({pattern, columns}, "(?s)" + pattern);
}

void Formulas::note_sorted_lookups(std::string_view formula) {
  struct Call {
    std::string_view function;
    std::size_t begin;  // of the argument that is being read
    std::vector<std::string_view> arguments{};
  };
  std::vector<Call> calls;
  for (std::size_t at = 0, name = 0; at < formula.size(); ++at) {
    const char c = formula[at];
    if (is_one_of(c, "\"'")) at = skip_until(formula, at + 1, {&c, 1});
    if (is_one_of(c, "({[")) calls.push_back({Range{name, at}.of(formula), at + 1});
    if (!is_ascii_letter(c)) name = at + 1;
    if (calls.empty() || !is_one_of(c, ",;)}]")) continue;
    Call& call = calls.back();
    call.arguments.push_back(
        without_white_edges(formula, {std::exchange(call.begin, at + 1), at}).of(formula));
    if (is_one_of(c, ",;")) continue;
    const std::string_view keys = sorted_argument(call.function, call.arguments);
    if (!keys.empty() && sorted_.size() < kMostSearches)
      sorted_.emplace(keys.substr(0, kEnoughOfACell), call.function == "HLOOKUP");
    calls.pop_back();
  }
}

// As in SEARCH(D1,A2) or "*"&D1&"*", which look for a cell's text inside others.
void Formulas::note_sought_cells(std::string_view formula) {
  static const RE2 sought(fmt::format(
      R"re((?:(?:SEARCH|FIND)\(|"\*"\s*&)\s*(?:\w+\()*({0})|({0})\)*\s*&\s*"\*")re", kReference));
  re2::StringPiece rest = as_piece(formula);
  for (std::string after, before; RE2::FindAndConsume(&rest, sought, &after, &before);) {
    if (sought_.size() < kMostSearches)
      sought_.emplace(as_copied_down(after + before), columns_read_by(formula));
  }
}

// As in A2&" "&B2, which may make a key that another cell holds whole.
void Formulas::note_joined_cells(std::string_view formula) {
  static const RE2 join(fmt::format(
      R"re(({0}(?:\s*&\s*(?:"[^"]*"\s*&\s*)*{0})+)|(?:CONCAT\w*|TEXTJOIN)\(([^()]*)\))re",
      kReference));
  static const RE2 part(fmt::format(R"re("[^"]*"|({}))re", kReference));
  re2::StringPiece rest = as_piece(formula);
  for (std::string chain, arguments; RE2::FindAndConsume(&rest, join, &chain, &arguments);) {
    re2::StringPiece parts = chain.empty() ? arguments : chain;
    for (std::string range; RE2::FindAndConsume(&parts, part, &range);) {
      if (!range.empty() && joined_.size() < kMostSearches) joined_.insert(as_copied_down(range));
    }
  }
}

// The range's sheet is not looked up, so it stands for that place on every sheet.
std::optional<Formulas::Area> Formulas::area_of(std::string range) const {
  static const RE2 corners(
      R"((?:^|[!.])\$?([A-Z]{1,3})\$?(\d{0,7})(?::[^:]*?\$?([A-Z]{1,3})\$?(\d{0,7}))?\]?$)");
  int column = -1;
  auto named = ranges_.find(folded(range));
  if (named == ranges_.end()) named = ranges_.find(folded(range.substr(0, range.find('['))));
  if (named != ranges_.end()) std::tie(range, column) = named->second;
  std::string left, top, right, bottom;
  if (!has_match(range, corners, &left, &top, &right, &bottom)) return {};
  if (right.empty()) right = left, bottom = top;
  const int first = column_number(left);
  return Area{
      top.empty() ? 0 : std::stoi(top) - 1, bottom.empty() ? INT_MAX : std::stoi(bottom),
      column < 0 ? Columns{first, column_number(right)} : Columns{first + column, first + column}};
}

std::vector<std::string> Formulas::Area::texts(std::span<const Cell> cells) const {
  std::vector<std::string> texts;
  for (auto cell = std::ranges::lower_bound(cells, first_row, {}, &Cell::row);
       cell != cells.end() && cell->row < end_row; ++cell) {
    if (cell->is_text && cell->column >= columns.first && cell->column <= columns.second)
      texts.push_back(folded(cell->text));
  }
  return texts;
}

void Formulas::keep_sorted_keys(Area area, bool is_row, std::span<const Cell> cells) {
  if (is_row || area.end_row == area.first_row + 1) {
    area.end_row = area.first_row + 1;
  } else {
    area.columns.second = area.columns.first;
  }
  const std::vector<std::string> keys = area.texts(cells);
  // The first may be a heading, below a title. Programs differ on where spaces and signs come.
  const auto letters = [](std::string key) {
    std::erase_if(key, [](char c) { return !is_ascii_alnum(c); });
    return key;
  };
  const auto rest = std::span(keys).subspan(keys.size() > 4 ? 2 : keys.empty() ? 0 : 1);
  if (!rest.empty() && (std::ranges::is_sorted(rest) || std::ranges::is_sorted(rest, {}, letters) ||
                        std::ranges::is_sorted(rest, std::greater())))
    kept_.insert(keys.begin(), keys.end());
}

void Formulas::note_sheet(std::string_view name, std::span<const Cell> cells) {
  static const RE2 criterion(R"((?:<>|=)\pL[^<>]*|\*?\pL+\*)");
  if (names_sheets_) keep(name);
  for (const auto& [range, is_row] : sorted_) {
    if (const std::optional<Area> area = area_of(range)) keep_sorted_keys(*area, is_row, cells);
  }
  const auto keep_texts = [&](const std::string& range, std::string_view around, Columns columns) {
    const std::optional<Area> area = area_of(range);
    for (const std::string& text : area ? area->texts(cells) : std::vector<std::string>())
      keep_criterion(text, around, columns);
  };
  for (const auto& [range, columns] : sought_) keep_texts(range, "*{}*", columns);
  if (compare_) {
    for (const std::string& range : joined_) keep_texts(range, "{}*", kAllColumns);
  }
  for (const Cell& cell : cells) {
    if (exist_ && cell.is_text && RE2::FullMatch(cell.text, criterion))
      keep_criterion(cell.text, "{}", kAllColumns);
  }
}

bool Formulas::depend_on(const Cell& cell) const {
  if (kept_.empty()) return false;
  const std::string lower = folded(cell.text);
  const auto matches = [&](const auto& wildcard) {
    const auto [first, last] = wildcard.first.second;
    return cell.column >= first && cell.column <= last && RE2::FullMatch(lower, wildcard.second);
  };
  // With a number before it, the name of a month or a day is a date.
  return kept_.contains(lower) || std::ranges::any_of(wildcards_, matches) ||
         (names_dates_ && lower.size() > 2 && is_data("1 " + lower));
}

}  // namespace regard
