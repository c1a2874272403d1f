#include "formats/tables/chooser.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/catalogues/program_values.h"
#include "text/patterns.h"

namespace regard {
namespace {

// A title and some notes may stand above the headings.
constexpr int kRowsToHeadings = 20;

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

void CellChooser::choose(const std::vector<std::span<Cell>>& sheets, Formulas& formulas) const {
  constexpr std::size_t kMostShown = 30;
  std::set<std::string> found;
  std::vector<std::string> shown;
  const auto hold_if_needed = [&](Cell& cell) {
    if (cell.is_chosen && formulas.depend_on(cell)) cell.is_chosen = false, cell.is_held = true;
  };
  for (const std::span<Cell> sheet : sheets) {
    const std::span<const Cell> headings = find_headings(sheet);
    for (const Cell& cell : headings) {
      if (shown.size() < kMostShown) shown.push_back(cell.text);
    }
    options_.columns.empty() ? choose_prose(sheet, headings)
                             : found.merge(choose_named(sheet, headings));
    for (Cell& cell : sheet) {
      cell.is_chosen = cell.is_chosen && holds_words(cell);
      hold_if_needed(cell);
      // A lookup may join a text that stays to an equal one elsewhere.
      if (cell.is_text && !cell.is_chosen && formulas.exist() && options_.columns.empty())
        formulas.keep(cell.text);
    }
  }
  for (const std::span<Cell> sheet : sheets) {
    std::ranges::for_each(sheet, hold_if_needed);
  }
  for (const std::string& name : options_.columns) {
    if (!found.contains(name))
      fail("it has no column '{}'; give a letter, such as B, or a heading{}{}", name,
           shown.empty() ? "" : ": ", fmt::join(shown, ", "));
  }
}

bool CellChooser::holds_words(const Cell& cell) const {
  static const RE2 initials("[A-Z]{1,3}");
  // In an output, which is read with the target for both languages, "TVA" may be a correction.
  const bool is_output =
      reader_ == Reader::person && options_.languages.from == options_.languages.to;
  return cell.is_text &&
         (!is_data(cell.text) || (is_output && RE2::FullMatch(cell.text, initials)));
}

std::set<std::string> CellChooser::choose_named(std::span<Cell> sheet,
                                                std::span<const Cell> headings) const {
  std::set<std::string> found;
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
    if (is_heading || is_column) found.insert(name);
  }
  for (Cell& cell : sheet)
    cell.is_chosen = first_row.contains(cell.column) && cell.row >= first_row[cell.column];
  return found;
}

void CellChooser::choose_prose(std::span<Cell> sheet, std::span<const Cell> headings) const {
  const int heading_row = headings.empty() ? -1 : headings.front().row;
  std::set<int> of_names, with_prose;
  for (const Cell& cell : headings) {
    if (holds_names(cell.text)) of_names.insert(cell.column);
  }
  // To a program, a column that has only words such as "active" and "pending" holds its own values.
  static const RE2 tokens(R"([a-z\d_.-]+(?:, ?[a-z\d_.-]+)*)");
  for (const Cell& cell : sheet) {
    if (cell.row > heading_row && !with_prose.contains(cell.column) &&
        !(reader_ == Reader::program && RE2::FullMatch(cell.text, tokens)))
      with_prose.insert(cell.column);
  }
  for (Cell& cell : sheet) {
    const bool is_wanted = cell.row > heading_row
                               ? with_prose.contains(cell.column) && !of_names.contains(cell.column)
                           : cell.row == heading_row ? reader_ == Reader::person
                                                     : true;
    cell.is_chosen = is_wanted && !is_for_program(cell.text, cell.text, options_.languages.from);
    // By these two cells, Shopify knows a product that has no variants.
    if (cell.text == "Default Title" && &cell != sheet.data() && (&cell)[-1].text == "Title")
      cell.is_chosen = (&cell)[-1].is_chosen = false;
  }
}

}  // namespace regard
