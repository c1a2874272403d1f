// CSV and TSV as spreadsheets save them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "regard/range.h"

namespace regard {

struct TableCell {
  Range bytes;  // with its quotation marks, but not the spaces before them
  std::string text;
  bool is_quoted = false;
};

// Cells are separated by tabs, semicolons or commas: whichever the most lines have, or the one
// that a first line of the form "sep=;" names. A fault is an Error that starts "line 3: ".
class TableReader {
 public:
  explicit TableReader(std::string_view text);
  TableReader(std::string_view text, char separator) : text_(text), separator_(separator) {}

  char separator() const { return separator_; }
  int line() const { return line_; }  // of the next row
  bool done() const { return position_ == text_.size(); }
  std::vector<TableCell> row();

 private:
  bool take(char c);
  TableCell cell();

  std::string_view text_;
  std::size_t position_ = 0;
  char separator_ = ',';
  int line_ = 1;
};

struct TableRow {
  int line = 0;                    // from 1
  std::vector<std::string> cells;  // without the spaces around them
};

// Empty rows are left out.
std::vector<TableRow> read_table(std::string_view text);

}  // namespace regard
