// Which cells of a table are translated, whatever file it is in.
#pragma once

#include <set>
#include <span>

#include "formats/document.h"

namespace regard {

// So many bytes are enough to judge a cell by. One long text may stand in a million.
constexpr std::size_t kEnoughOfACell = 500;

struct Cell {
  int row = 0;  // these two count from 0
  int column = 0;
  std::string text;
  bool is_text = true;  // false for what the file marks as a number, a date or a formula
  bool is_chosen = false;
};

// "A" is 0 and "AA" is 26. Anything after the letters is ignored, and -1 stands for no column.
int column_number(std::string_view letters);

class CellChooser {
 public:
  enum class Reader { program, person };  // a program finds its columns by their headings

  CellChooser(const ReadOptions& options, Reader reader) : options_(options), reader_(reader) {}

  // A formula that compares cells with "Yes" would give another result if they said "Oui". Call
  // these for the whole workbook before choose().
  void keep_strings_of(std::string_view formula);
  void keep(std::string_view text);
  // After those, for each sheet: a cell may hold a formula's criterion, or the name of a sheet.
  void note_sheet(std::string_view name, std::span<const Cell> cells);

  // `sheet` is in the order of its rows, and has no empty cell.
  void choose(std::span<Cell> sheet);
  // An Error if no sheet had one of the columns that were asked for.
  void check_columns() const;

 private:
  using Columns = std::pair<int, int>;  // the first and the last
  static constexpr Columns kAllColumns{0, 1 << 20};

  void keep_criterion(std::string_view text, bool is_part, Columns columns);
  bool is_kept(const Cell& cell) const;
  void choose_named(std::span<Cell> sheet, std::span<const Cell> headings);
  void choose_prose(std::span<Cell> sheet, std::span<const Cell> headings) const;

  const ReadOptions& options_;
  Reader reader_;
  std::set<std::string> kept_;                           // in lower case
  std::set<std::pair<std::string, Columns>> fragments_;  // of cells that formulas search for
  std::set<std::string> found_;                          // among the columns that were asked for
  std::vector<std::string> headings_;
  bool has_formulas_ = false;
  bool names_sheets_ = false;  // a formula makes an address of a cell's text
  bool names_dates_ = false;   // or makes the name of a month or a day
};

}  // namespace regard
