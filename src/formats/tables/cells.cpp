#include "formats/tables/cells.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/catalogues/program_values.h"
#include "formats/splice/escapes.h"
#include "text/patterns.h"

namespace regard {
namespace {

// A title and some notes may stand above the headings.
constexpr int kRowsToHeadings = 20;

std::string folded(std::string_view text) {
  return lower_cased(without_spaces(text, {0, text.size()}).of(text));
}

// A number, a date, an id, a formula or the like, although it may have letters.
bool is_data(std::string_view given) {
  // clang-format off
  static const RE2 shapes(
      R"((?s)=.*|[-+@]\w+\(.*|(?i:true|false|null|nil|nan|n/?a)|#[A-Z/\d]+[!?]?|[{\[]\s*["{\[].*[}\]])"
      R"(|[A-Z]{1,3}|[A-Z]+(?:[-_/.][A-Z]+)+)");  // USD, TS-RED-XL
  static const RE2 shapes_with_digits(
      R"([!-;=?-~]+|(?:[A-Z]{1,4}[\d .,/#-]|[\d .,/#-])+[A-Z]{0,4}|[-+]?[\d.,]+ \pL{1,2})"  // A-1042, SW1A 1AA, 5 kg
      R"(|(?i:\d+(?:st|nd|rd|th|T|Z)?|[-+/.,:' ]|[ap]\.?m\b|at\b|utc|gmt|[ecmpb][ds]t\b)"
      R"(|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?)"
      R"(|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
      R"(|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)+)");
  // clang-format on
  const std::string_view text = without_spaces(given, {0, given.size()}).of(given);
  return !has_letter(text) || RE2::FullMatch(as_piece(text), shapes) ||
         (text.find_first_of(kDigits) != kNowhere &&
          RE2::FullMatch(as_piece(text), shapes_with_digits));
}

// By its heading, the column holds keys, or names that are the same in any language.
bool holds_names(std::string_view heading) {
  static const RE2 joint(R"(([a-z])([A-Z]))");
  static const RE2 names(
      R"((?:^|.*[^a-z])(?:id|uuid|key|sku|code|slug|handle|ref|url|e-?mail|login|username|surname|author|address|street|city|town)"
      R"(|(?:first|last|middle|full|given|family|user|file|customer|contact|employee|company)[ _-]?name|(?:created|modified|updated)[ _-]by)(?:[ _]?\d)?)"
      R"(|(?:company|brand|vendor|manufacturer|supplier|customer|contact|employee|owner|assignee|assigned to|manager|artist))");
  std::string words(heading);
  RE2::GlobalReplace(&words, joint, "\\1 \\2");
  return RE2::FullMatch(folded(words), names);
}

std::vector<std::span<Cell>> first_rows(std::span<Cell> sheet) {
  std::vector<std::span<Cell>> rows;
  while (!sheet.empty() && rows.size() < kRowsToHeadings) {
    const auto end =
        std::ranges::find_if(sheet, [&](const Cell& cell) { return cell.row != sheet[0].row; });
    rows.emplace_back(sheet.begin(), end);
    sheet = {end, sheet.end()};
  }
  return rows;
}

// The first row that is most of the table's width, if it reads as labels. Else none.
std::span<const Cell> find_headings(std::span<Cell> sheet) {
  const std::vector<std::span<Cell>> rows = first_rows(sheet);
  std::size_t width = 0;
  for (const std::span<Cell> row : rows) width = std::max(width, row.size());
  const auto row =
      std::ranges::find_if(rows, [&](std::span<Cell> one) { return 2 * one.size() > width; });
  const auto is_label = [](const Cell& cell) {
    constexpr int kMostSpaces = 5;
    const std::string text = folded(cell.text);
    return std::ranges::count(text, ' ') <= kMostSpaces &&
           !(is_one_of(' ', text) && is_one_of(text.back(), ".!"));
  };
  const bool is_headings = row != rows.end() && (rows.size() > 1 || row->size() > 1) &&
                           std::ranges::all_of(*row, is_label) && row->front().is_text &&
                           has_letter(row->front().text);
  return is_headings ? *row : std::span<Cell>();
}

}  // namespace

int column_number(std::string_view letters) {
  constexpr std::size_t kMostLetters = 3;
  int number = 0;
  for (std::size_t i = 0; is_ascii_letter(byte_at(letters, i)); ++i) {
    if (i == kMostLetters) return -1;
    number = number * 26 + (letters[i] | ' ') - 'a' + 1;
  }
  return number - 1;
}

void CellChooser::keep(std::string_view text) { kept_.insert(folded(text)); }

void CellChooser::keep_strings_of(std::string_view formula) {
  static const RE2 string(R"re("((?:[^"]|"")*)")re"), choices(R"re(^"[^"]*,[^"]*"$)re");
  static const RE2 search(R"((?i)\b(?:SEARCH|FIND|SUBSTITUTE|LEFT|RIGHT|MID)\()"),
      date_name(R"re((?i)\bTEXT\(.*"(?:m{3,4}|d{3,4})")re");
  static const RE2 reference(R"((?:^|[^\w"])\$?([A-Z]{1,3})(?:\$?\d+\b|:\$?([A-Z]{1,3})\b))");
  if (formula.empty()) return;
  has_formulas_ = true;
  names_sheets_ = names_sheets_ || formula.find("INDIRECT") != kNowhere;
  if (!is_one_of('"', formula)) return;
  names_dates_ = names_dates_ || has_match(formula, date_name);

  // A search concerns the columns that the formula names or, if it also has names or offsets, any.
  std::set<int> columns;
  re2::StringPiece rest = as_piece(formula);
  for (std::string first, last; RE2::FindAndConsume(&rest, reference, &first, &last);)
    columns.insert({column_number(first), column_number(last.empty() ? first : last)});
  static const RE2 plain(
      R"re("(?:[^"]|"")*"|'[^']*'|\w+!|\$?[A-Z]{1,3}(?:\$?\d+\b|:\$?[A-Z]{1,3}\b)|[\w.]+\(|TRUE|FALSE|^of:)re");
  std::string names(formula);
  RE2::GlobalReplace(&names, plain, "");
  const bool is_indirect = has_letter(names) || formula.find("OFFSET") != kNowhere ||
                           formula.find("INDIRECT") != kNowhere;
  const Columns searched =
      columns.empty() || is_indirect ? kAllColumns : Columns{*columns.begin(), *columns.rbegin()};
  const bool searches = has_match(formula, search), is_choices = has_match(formula, choices);
  rest = as_piece(formula);
  for (std::string text; RE2::FindAndConsume(&rest, string, &text);) {
    RE2::GlobalReplace(&text, "\"\"", "\"");
    keep_criterion(text, searches, searched);
    // The choices of a list that drops down are one string.
    for (std::size_t at = 0, end = 0; is_choices && at < text.size(); at = end + 1)
      keep(Range{at, end = skip_until(text, at, ",")}.of(text));
  }
}

// As COUNTIF takes it: "Done", "<>Done" or "Do*".
void CellChooser::keep_criterion(std::string_view text, bool is_part, Columns columns) {
  constexpr std::size_t kMostFragments = 1000;
  const std::string bare = folded(replace_characters(text, "*<>=", {"", "", "", ""}));
  keep(text);
  keep(bare);
  if ((is_part || is_one_of('*', text)) && bare.size() > 2 && fragments_.size() < kMostFragments)
    fragments_.emplace(bare, columns);
}

void CellChooser::note_sheet(std::string_view name, std::span<const Cell> cells) {
  static const RE2 criterion(R"((?:<>|=)\pL[^<>]*|\*?\pL+\*)");
  if (names_sheets_) keep(name);
  for (const Cell& cell : cells) {
    if (has_formulas_ && cell.is_text && RE2::FullMatch(cell.text, criterion))
      keep_criterion(cell.text, false, kAllColumns);
  }
}

bool CellChooser::is_kept(const Cell& cell) const {
  if (kept_.empty()) return false;
  const std::string lower = folded(cell.text);
  const auto is_in_it = [&](const auto& fragment) {
    const auto& [part, columns] = fragment;
    return cell.column >= columns.first && cell.column <= columns.second &&
           lower.find(part) != kNowhere;
  };
  // With a number before it, the name of a month or a day is a date.
  return kept_.contains(lower) || std::ranges::any_of(fragments_, is_in_it) ||
         (names_dates_ && lower.size() > 2 && is_data("1 " + lower));
}

void CellChooser::choose(std::span<Cell> sheet) {
  const std::span<const Cell> headings = find_headings(sheet);
  for (const Cell& cell : headings) headings_.push_back(cell.text);
  options_.columns.empty() ? choose_prose(sheet, headings) : choose_named(sheet, headings);
  for (Cell& cell : sheet)
    cell.is_chosen = cell.is_chosen && cell.is_text && !is_data(cell.text) && !is_kept(cell);
}

void CellChooser::choose_named(std::span<Cell> sheet, std::span<const Cell> headings) {
  std::map<int, int> first_row;  // of each column that was asked for
  for (const std::string& name : options_.columns) {
    const std::string wanted = folded(name);
    bool is_heading = false;
    for (const std::span<Cell> row : first_rows(sheet)) {
      if (is_heading) break;
      for (const Cell& cell : row) {
        if (folded(cell.text) != wanted) continue;
        is_heading = true;
        first_row[cell.column] = cell.row + 1;
      }
    }
    const bool is_letters = !is_heading && std::ranges::all_of(wanted, is_ascii_letter) &&
                            (wanted.size() == 1 || !has_lower(name));
    const int column = is_letters ? column_number(wanted) : -1;
    const bool is_column = std::ranges::count(sheet, column, &Cell::column) > 0;
    if (is_column) first_row[column] = headings.empty() ? 0 : headings.front().row + 1;
    if (is_heading || is_column) found_.insert(name);
  }
  for (Cell& cell : sheet)
    cell.is_chosen = first_row.contains(cell.column) && cell.row >= first_row[cell.column];
}

void CellChooser::choose_prose(std::span<Cell> sheet, std::span<const Cell> headings) const {
  const int heading_row = headings.empty() ? -1 : headings.front().row;
  std::set<int> of_names, with_prose;
  for (const Cell& cell : headings) {
    if (holds_names(cell.text)) of_names.insert(cell.column);
  }
  // To a program, a column that has only words such as "active" and "pending" holds its own values.
  for (const Cell& cell : sheet) {
    const bool is_token =
        reader_ == Reader::program && std::ranges::all_of(cell.text, [](char c) {
          return (c >= 'a' && c <= 'z') || is_ascii_digit(c) || is_one_of(c, "_-.");
        });
    if (cell.row > heading_row && !is_token && !with_prose.contains(cell.column))
      with_prose.insert(cell.column);
  }
  for (Cell& cell : sheet) {
    const bool is_wanted = cell.row > heading_row
                               ? with_prose.contains(cell.column) && !of_names.contains(cell.column)
                           : cell.row == heading_row ? reader_ == Reader::person
                                                     : true;
    cell.is_chosen = is_wanted && !is_for_program(cell.text, cell.text, options_.languages.from);
  }
}

void CellChooser::check_columns() const {
  constexpr std::size_t kMostShown = 30;
  for (const std::string& name : options_.columns) {
    if (found_.contains(name)) continue;
    fail("it has no column '{}'; give a letter, such as B, or a heading{}{}", name,
         headings_.empty() ? "" : ": ",
         fmt::join(std::span(headings_).first(std::min(kMostShown, headings_.size())), ", "));
  }
}

}  // namespace regard
