// CSV and TSV. A cell is a catalogue's message, since shops and programs put HTML in theirs.
#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/catalogues/catalogue.h"
#include "formats/tables/cells.h"
#include "text/protect/table.h"

namespace regard {
namespace {

// `special` are the bytes for which a cell needs quotation marks.
std::string csv_cell(std::string text, const TableCell& source, std::string_view special) {
  // A spreadsheet would take it for a formula. An invisible joiner in front keeps it text.
  const char first = byte_at(text, skip_over(text, 0, kWhiteSpace));
  if (is_one_of(first, "=+-@") &&
      first != byte_at(source.text, skip_over(source.text, 0, kWhiteSpace)))
    text.insert(0, "\u2060");
  const bool needs_quotes =
      source.is_quoted || text.starts_with('"') || text.find_first_of(special) != kNowhere;
  return needs_quotes ? '"' + replace_characters(text, "\"", {"\"\""}) + '"' : text;
}

}  // namespace

std::unique_ptr<Document> read_csv(std::string content, const ReadOptions& options) {
  std::vector<Cell> sheet;
  std::vector<TableCell> places;
  TableReader reader(content);
  bool has_separator = false;
  for (int row = 0; !reader.done(); ++row) {
    int column = 0;
    for (TableCell& cell : reader.row()) {
      has_separator = has_separator || column > 0;
      if (!without_spaces(cell.text, {0, cell.text.size()}).empty()) {
        sheet.push_back({row, column, cell.text});
        places.push_back(std::move(cell));
        check_part_count(sheet.size(), "cells");
      }
      ++column;
    }
  }
  CellChooser chooser(options, CellChooser::Reader::program);
  chooser.choose(sheet);
  if (!sheet.empty()) chooser.check_columns();

  // A file of one column does not show its separator. Many readers of TSV know no quoting.
  const std::string special = !has_separator ? "\r\n\",;\t"
                              : reader.separator() == '\t'
                                  ? "\r\n\t"
                                  : std::string("\r\n\"") + reader.separator();
  auto document = std::make_unique<SplicedDocument>(std::move(content));
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    if (!sheet[i].is_chosen) continue;
    const auto encode = [source = places[i], special](const std::string& text) {
      return csv_cell(text, source, special);
    };
    add_message(*document, {places[i].bytes, places[i].text, encode}, options.languages);
  }
  return document;
}

}  // namespace regard
