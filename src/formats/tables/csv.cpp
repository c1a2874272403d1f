// CSV and TSV. A cell is a catalogue's message, since shops and programs put HTML in theirs.
#include <algorithm>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/catalogues/catalogue.h"
#include "formats/tables/chooser.h"
#include "text/protect/table.h"

namespace regard {
namespace {

// One column needs no separator, so its commas may be bare. They give rows of uneven width, and
// each comes before a space or inside a number.
bool is_one_column(std::string_view file) {
  static const RE2 in_prose(R"((?s).[,;] |\d,\d{3}\b)", RE2::Latin1);
  std::map<std::size_t, std::size_t> rows_by_width;
  std::size_t rows = 0, wide_rows = 0;
  bool has_headings = false;  // labels with separators, and no later row without one
  for (TableReader reader(file); !reader.done();) {
    const std::vector<TableCell> row = reader.row();
    for (const TableCell& cell : std::span(row).first(row.size() - 1)) {
      if (cell.text.empty() || cell.is_quoted ||
          match_length(in_prose, file.substr(cell.bytes.end - 1)) == 0)
        return false;
    }
    if (row.front().text.empty()) continue;
    ++rows_by_width[row.size()], ++rows;
    const Range line{row.front().bytes.begin, row.back().bytes.end};
    has_headings = row.size() > 1 &&
                   (wide_rows++ > 0 ? has_headings
                                    : rows <= 2 && line.of(file).find_first_of(".!?") == kNowhere);
  }
  if (has_headings && wide_rows > 1) return false;
  rows_by_width.erase(1);
  return !file.starts_with("sep=") && std::ranges::all_of(rows_by_width, [&](const auto& width) {
    return 3 * width.second < 2 * rows;
  });
}

// "Large, Medium" and "Clothing > Hats" name things that other rows name alone, so each is
// translated alone. Only its heading tells such a list from "Thank you, Mark", which is one item.
std::vector<Range> items_of(std::string_view text, std::string_view heading) {
  static const RE2 of_lists(
      R"((?i)(?:\b|_)(?:categor|(?:tag|option|attribute|variant|size|colou?r)s?(?:\b|[_\d])))");
  static const RE2 list(
      R"((?:\p{Lu}[\pL\d'’-]*(?: [\pL\d&'’-]+){0,3}(?:, | > ))+\p{Lu}[\pL\d'’-]*(?: [\pL\d&'’-]+){0,3})");
  static const RE2 joint("(, | > )");
  const bool is_list = RE2::FullMatch(as_piece(text), list) &&
                       (text.find(" > ") != kNowhere || has_match(heading, of_lists));
  std::vector<Range> items{{0, text.size()}};
  for (re2::StringPiece found; is_list && has_match(items.back().of(text), joint, &found);) {
    items.back().end = range_in(text, found).begin;
    items.push_back({range_in(text, found).end, text.size()});
  }
  return items;
}

std::string in_quotation_marks(std::string_view text) {
  return '"' + replace_characters(text, "\"", {"\"\""}) + '"';
}

// The spaces before a cell. They go when it gains quotation marks, which most readers honour only
// right after a separator.
Range padding_of(const TableCell& cell, std::string_view file) {
  return {file.substr(0, cell.bytes.begin).find_last_not_of(' ') + 1, cell.bytes.begin};
}

// `special` are the bytes for which a cell needs quotation marks.
std::string csv_cell(std::string text, const TableCell& source, std::string_view special) {
  // A spreadsheet would take it for a formula. An invisible joiner in front keeps it text.
  const char first = byte_at(text, skip_over(text, 0, kWhiteSpace));
  if (is_one_of(first, "=+-@") &&
      first != byte_at(source.text, skip_over(source.text, 0, kWhiteSpace)))
    text.insert(0, "\u2060");
  const bool needs_quotes =
      source.is_quoted || text.starts_with('"') || text.find_first_of(special) != kNowhere;
  return needs_quotes ? in_quotation_marks(text) : text;
}

void add_cell(SplicedDocument& document, const TableCell& cell, std::string_view heading,
              const std::string& special, const Languages& languages) {
  std::vector<std::pair<Range, std::function<std::string(Splice&)>>> items;
  for (const Range item : items_of(cell.text, heading)) {
    if (item.size() < cell.text.size() && is_data(item.of(cell.text))) continue;
    const Message message{{}, std::string(item.of(cell.text)), std::identity()};
    items.emplace_back(
        item, read_message(document, message, languages, document.line_at(cell.bytes.begin)));
  }
  const Range padding = padding_of(cell, document.bytes()), place{padding.begin, cell.bytes.end};
  document.add_edit(place, [&document, cell, padding, special, items](Splice& splice) {
    std::string text;
    std::size_t position = 0;
    for (const auto& [item, written] : items)
      text += cell.text.substr(position, item.begin - position) + written(splice),
          position = item.end;
    text += cell.text.substr(position);
    const std::string_view before = cell.bytes.of(document.bytes());
    text = text == cell.text ? std::string(before) : csv_cell(text, cell, special);
    if (before.starts_with('"') || !text.starts_with('"'))
      text.insert(0, padding.of(document.bytes()));
    splice.write(text);
  });
}

}  // namespace

std::unique_ptr<Document> read_csv(std::string content, const ReadOptions& options) {
  std::vector<Cell> sheet;
  std::vector<TableCell> places;
  const bool has_separator = !is_one_column(content);
  TableReader reader = has_separator ? TableReader(content) : TableReader(content, '\t');
  for (int row = 0; !reader.done(); ++row) {
    int column = 0;
    for (TableCell& cell : reader.row()) {
      if (!without_spaces(cell.text, {0, cell.text.size()}).empty()) {
        sheet.push_back({row, column, cell.text});
        places.push_back(std::move(cell));
        check_part_count(sheet.size(), "cells");
      }
      ++column;
    }
  }
  Formulas none;
  if (!sheet.empty()) CellChooser(options, CellChooser::Reader::program).choose({sheet}, none);

  // A file of one column does not show its separator, and a bare semicolon or tab may be taken for
  // one. Many readers of TSV know no quoting.
  const char separator = has_separator ? reader.separator() : ',';
  std::string special = separator == '\t' ? "\r\n\t" : std::string("\r\n\";\t") + separator;
  // A comma that the source has bare is no separator.
  if (const char bare = TableReader(content).separator(); bare != reader.separator())
    std::erase(special, bare);
  auto document = std::make_unique<SplicedDocument>(std::move(content));
  std::map<int, std::string_view> headings;  // each column's first cell
  for (std::size_t i = 0; i < sheet.size(); ++i) {
    const std::string_view top = headings.try_emplace(sheet[i].column, sheet[i].text).first->second;
    if (sheet[i].is_chosen)
      add_cell(*document, places[i], top.substr(0, kEnoughOfACell), special, options.languages);
  }
  return document;
}

// A spreadsheet saves with its own separator, which in France is a semicolon.
std::string separated_like(std::string file, std::string_view model) {
  TableReader reader(file);
  const char own = reader.separator(), wanted = TableReader(model).separator();
  if (own == wanted || file.starts_with("sep=") || is_one_column(file) || is_one_column(model))
    return file;
  std::string text;
  std::size_t position = 0;
  while (!reader.done()) {
    for (const TableCell& cell : reader.row()) {
      const bool gains_quotes = !cell.is_quoted && is_one_of(wanted, cell.text);
      const std::size_t begin = gains_quotes ? padding_of(cell, file).begin : cell.bytes.begin;
      std::string gap(Range{std::exchange(position, cell.bytes.end), begin}.of(file));
      std::ranges::replace(gap, own, wanted);
      text +=
          gap + (gains_quotes ? in_quotation_marks(cell.text) : std::string(cell.bytes.of(file)));
    }
  }
  return text + file.substr(position);
}

}  // namespace regard
