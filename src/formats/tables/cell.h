// A cell of a table, whatever file it is in.
#pragma once

#include <string>

namespace regard {

// So many bytes are enough to judge a cell by. One long text may stand in a million.
constexpr std::size_t kEnoughOfACell = 500;

struct Cell {
  int row = 0;  // these two count from 0
  int column = 0;
  std::string text;
  bool is_text = true;  // false for what the file marks as a number, a date or a formula
  bool is_chosen = false;
  bool is_held = false;  // it would be chosen, if no formula depended on it
};

// "A" is 0 and "AA" is 26. Anything after the letters is ignored, and -1 stands for no column.
int column_number(std::string_view letters);
// As spreadsheets compare texts: in lower case, and without the spaces around them.
std::string folded(std::string_view text);
// A number, a date, an id, a formula or the like, although it may have letters.
bool is_data(std::string_view text);

}  // namespace regard
