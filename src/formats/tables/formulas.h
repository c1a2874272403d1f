// Which texts a workbook's formulas depend on. A formula that compares cells with "Yes" would give
// another result if they said "Oui".
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "formats/tables/cell.h"
#include "text/patterns.h"

namespace regard {

class Formulas {
 public:
  // Call these for the whole workbook before note_sheet().
  void note_formula(std::string_view formula);
  // Of a range, a table, or one of a table's columns.
  void note_name(std::string_view name, std::string_view cells, int column = -1);
  void note_pivot_table() { compare_ = true; }
  void keep(std::string_view text);
  // A cell may hold a criterion, a sheet's name, or a key that a lookup needs in order.
  void note_sheet(std::string_view name, std::span<const Cell> cells);

  bool exist() const { return exist_; }
  bool compare() const { return compare_ || !wildcards_.empty(); }  // texts
  bool depend_on(const Cell& cell) const;

 private:
  using Columns = std::pair<int, int>;  // the first and the last
  static constexpr Columns kAllColumns{0, 1 << 20};
  static constexpr std::size_t kMostSearches = 1000;  // of each kind; every cell is tried on each

  struct Area {
    int first_row, end_row;
    Columns columns;

    std::vector<std::string> texts(std::span<const Cell> cells) const;  // folded
  };

  static Columns columns_read_by(std::string_view formula);
  void keep_criterion(std::string_view text, std::string_view around, Columns columns);
  void note_sorted_lookups(std::string_view formula);
  void note_sought_cells(std::string_view formula);
  void note_joined_cells(std::string_view formula);
  std::optional<Area> area_of(std::string range) const;
  void keep_sorted_keys(Area area, bool is_row, std::span<const Cell> cells);

  std::set<std::string> kept_;                                // in lower case
  std::map<std::pair<std::string, Columns>, RE2> wildcards_;  // by their patterns
  std::set<std::pair<std::string, bool>> sorted_;     // a range, and whether its keys run across
  std::set<std::pair<std::string, Columns>> sought_;  // a range, and where its texts are sought
  std::set<std::string> joined_;
  std::map<std::string, std::pair<std::string, int>> ranges_;  // by their names
  bool exist_ = false;
  bool compare_ = false;
  bool names_sheets_ = false;  // a formula makes an address of a cell's text
  bool names_dates_ = false;   // or makes the name of a month or a day
};

}  // namespace regard
