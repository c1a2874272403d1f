#include "text/protect/table.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/ascii.h"
#include "base/error.h"
#include "base/unicode.h"

namespace regard {
namespace {

char likeliest_separator(std::string_view text) {
  constexpr std::string_view kSeparators = "\t;,";
  std::array<int, kSeparators.size()> lines{};
  std::array<bool, kSeparators.size()> on_line{};
  bool quoted = false;
  char previous = '\n';
  for (const char c : text) {
    const bool cell_start = std::string_view("\t;,\r\n\"").find(previous) != text.npos;
    if (c == '"' && (quoted || cell_start)) quoted = !quoted;
    if (c != ' ') previous = c;
    if (quoted) continue;
    if (c == '\n' || c == '\r') on_line = {};
    const std::size_t index = kSeparators.find(c);
    if (index != kSeparators.npos && !std::exchange(on_line[index], true)) ++lines[index];
  }
  return kSeparators[std::ranges::max_element(lines) - lines.begin()];
}

}  // namespace

TableReader::TableReader(std::string_view text) : text_(text) {
  const bool is_named = text.starts_with("sep=") && text.size() > 4;
  separator_ = is_named ? text[4] : likeliest_separator(text);
  position_ = is_named ? 5 : 0;
}

std::vector<TableCell> TableReader::row() {
  std::vector<TableCell> cells{cell()};
  while (take(separator_)) cells.push_back(cell());
  take('\r');
  take('\n');
  ++line_;
  return cells;
}

bool TableReader::take(char c) {
  const bool found = !done() && text_[position_] == c;
  position_ += found ? 1 : 0;
  return found;
}

TableCell TableReader::cell() {
  const std::string ends{separator_, '\r', '\n'};
  const std::size_t begin = position_ = skip_over(text_, position_, " ");
  if (take('"')) {
    std::string text;
    do {
      const std::size_t end = text_.find('"', position_);
      if (end == kNowhere) fail("line {}: a quotation mark opens a cell and never closes", line_);
      text += Range{std::exchange(position_, end + 1), end + 1}.of(text_);
    } while (take('"'));
    text.pop_back();
    const Range bytes{begin, position_};
    position_ = skip_over(text_, position_, " ");
    if (done() || is_one_of(text_[position_], ends)) {
      line_ += static_cast<int>(std::ranges::count(text, '\n'));
      return {bytes, text, true};
    }
    // The marks are the text's own, as in: "Hello," she said
    if (text.find('\n') != kNowhere)
      fail("line {}: a quotation mark opens a cell, and another is not doubled", line_);
  }
  position_ = skip_until(text_, position_, ends);
  return {{begin, position_}, std::string(Range{begin, position_}.of(text_))};
}

std::vector<TableRow> read_table(std::string_view text) {
  std::vector<TableRow> rows;
  for (TableReader reader(text); !reader.done();) {
    TableRow row{reader.line(), {}};
    for (const TableCell& cell : reader.row())
      row.cells.emplace_back(without_spaces(cell.text, {0, cell.text.size()}).of(cell.text));
    if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace regard
