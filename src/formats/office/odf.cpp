// OpenDocument texts, presentations and spreadsheets, which all keep their words in <text:p>.
#include <algorithm>
#include <charconv>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/office/runs.h"
#include "formats/tables/chooser.h"
#include "formats/tables/equalities.h"
#include "formats/xml/package.h"
#include "text/language_tag.h"

namespace regard {
namespace {

bool is_odf(const XmlElement& element, std::string_view space, std::string_view names) {
  constexpr std::string_view kStart = "urn:oasis:names:tc:opendocument:xmlns:";
  return is_listed(element.name, names) && element.space.starts_with(kStart) &&
         element.space.substr(kStart.size()).starts_with(space);
}

// The properties of each automatic style, by its name. Two names often look the same.
using Styles = std::map<std::string, std::string>;

bool is_code_style(std::string_view style) {
  static const RE2 code(R"(Preformatted|Source_20_(?:Text|Code)|Teletype|\bCode\b)");
  return has_match(style, code);
}

// An innermost <text:span> is a run, and what is outside any is in none.
class OdfParagraphReader : public RunsReader {
 public:
  OdfParagraphReader(std::string_view file, const XmlElement& paragraph, const Styles& styles)
      : RunsReader(file, paragraph), styles_(styles) {
    if (!is_code_style(style_of(paragraph))) read_content(paragraph, "", false);
  }

 private:
  std::string style_of(const XmlElement& element) const {
    const std::string name = element.attribute(file_, "style-name");
    const auto found = styles_.find(name);
    return found == styles_.end() ? name : found->second;
  }

  void read_content(const XmlElement& parent, const std::string& format, bool is_contained) {
    const auto read_text_until = [&](std::size_t end) {
      const Range text{position_, end};
      if (text.empty()) return;
      is_one_of('<', text.of(file_)) ? add(Role::kept, end)
                                     : add_text(text, end, format, is_contained, true);
    };
    for (const XmlElement& child : parent.children) {
      read_text_until(child.start_tag.begin);
      read_element(child, is_contained);
    }
    read_text_until(parent.content().end);
  }

  void read_element(const XmlElement& element, bool is_contained) {
    const auto encloses = [](const XmlElement& one) {
      return is_odf(one, "text", "span a meta") && !one.content().empty();
    };
    if (!encloses(element))
      return add(role_of(element), element.bytes().end, element.name == "s" ? " " : "");
    if (is_code_style(style_of(element))) return add(Role::kept, element.bytes().end);
    if (element.name == "span" && std::ranges::none_of(element.children, encloses)) {
      const Range open = take(element.start_tag.end);
      read_content(element, style_of(element), is_contained);
      return paragraph_.runs.push_back({open, take(element.bytes().end)});
    }
    const std::string name = std::to_string(element.start_tag.begin);
    add(Role::open, element.start_tag.end, name);
    items_.back().piece.is_link = element.name == "a";
    read_content(element, "", true);
    add(Role::close, element.bytes().end, name);
  }

  Role role_of(const XmlElement& element) const {
    // A long row of spaces lays out columns.
    if (is_odf(element, "text", "s"))
      return std::atoi(element.attribute(file_, "c").substr(0, 4).c_str()) > 2 ? Role::boundary
                                                                               : Role::space;
    if (is_odf(element, "text", "tab")) return Role::boundary;
    if (is_odf(element, "text", "line-break")) return Role::forced_line;
    if (element.name == "note" || element.space.find(":drawing:") != kNowhere) return Role::object;
    // What is left is a bookmark, a comment, or a field whose text the program works out.
    return element.content().empty() || element.name == "annotation" ? Role::mark : Role::kept;
  }

  const Styles& styles_;
};

class OdfReader {
 public:
  OdfReader(Package& package, const ReadOptions& options)
      : package_(package), file_(package.bytes()), options_(options) {}

  void read(const XmlElement& root) {
    styles_.clear();
    root.walk([&](const XmlElement& element) {
      if (element.name == "automatic-styles") read_styles(element);
      if (is_odf(element, "office", "spreadsheet")) return read_spreadsheet(element), false;
      return read_element(element);
    });
  }

 private:
  struct Sheet {
    std::vector<Cell> cells;
    std::vector<const XmlElement*> elements;  // one that is repeated is here once for each column
  };

  // Returns whether to look inside it.
  bool read_element(const XmlElement& element) {
    if (is_odf(element, "text", "p h index-title-template"))
      OdfParagraphReader(file_, element, styles_).add_to(package_, ++paragraphs_);
    if (is_odf(element, "svg-compatible", "title desc") && element.children.empty())
      OdfParagraphReader(file_, element, styles_).add_to(package_, paragraphs_);
    const bool is_value = element.name == "table-cell" && !holds_text(element);
    return !is_value && !is_odf(element, "text", "tracked-changes");
  }

  bool holds_text(const XmlElement& cell) const {
    const std::string type = cell.attribute(file_, "value-type");
    return (type.empty() || type == "string") && !cell.find_attribute(file_, "formula") &&
           !cell.find_attribute(file_, "string-value");
  }

  void read_styles(const XmlElement& styles) {
    static const RE2 unseen(R"(\s\w+:(?:(?:paragraph-)?rsid|language|country)(?:-\w+)?="[^"]*")");
    for (const XmlElement& style : styles.children) {
      std::string properties(style.content().of(file_));
      RE2::GlobalReplace(&properties, unseen, "");
      if (properties.find('=') == kNowhere) properties.clear();
      styles_[style.attribute(file_, "name")] =
          style.attribute(file_, "parent-style-name") + properties;
    }
  }

  int repeats(const XmlElement& element, std::string_view attribute) const {
    constexpr int kMost = 1 << 20;
    const std::string digits = element.attribute(file_, attribute);
    int count = 1;
    std::from_chars(digits.data(), digits.data() + digits.size(), count);
    return std::clamp(count, 1, kMost);
  }

  std::string text_in(const XmlElement& element) const {
    if (element.name == "s") return " ";
    std::string text;
    std::size_t position = element.content().begin;
    for (const XmlElement& child : element.children) {
      text += xml_text(
          Range{std::exchange(position, child.bytes().end), child.start_tag.begin}.of(file_));
      if (child.name != "annotation")
        text += (child.name == "p" && !text.empty() ? "\n" : "") + text_in(child);
    }
    return text + xml_text(Range{position, element.content().end}.of(file_));
  }

  void read_spreadsheet(const XmlElement& book) {
    Formulas formulas;
    book.walk([&](const XmlElement& element) {
      for (const char* name : {"formula", "condition", "expression"})
        formulas.note_formula(element.attribute(file_, name));
      if (element.name == "condition") formulas.note_formula(element.attribute(file_, "value"));
      if (element.name == "filter-condition") formulas.keep(element.attribute(file_, "value"));
      if (element.name == "data-pilot-field")
        formulas.keep(element.attribute(file_, "source-field-name"));
      if (element.name == "data-pilot-table") formulas.note_pivot_table();
      if (element.name == "named-range")
        formulas.note_name(element.attribute(file_, "name"),
                           element.attribute(file_, "cell-range-address"));
      return element.name != "p";
    });
    std::vector<Sheet> sheets;
    for (const XmlElement& table : book.children) {
      if (is_odf(table, "table", "table"))
        formulas.note_sheet(table.attribute(file_, "name"),
                            sheets.emplace_back(read_sheet(table)).cells);
    }
    std::vector<std::span<Cell>> cells;
    cells.reserve(sheets.size());
    for (Sheet& sheet : sheets) cells.emplace_back(sheet.cells);
    CellChooser(options_, CellChooser::Reader::person).choose(cells, formulas);
    keep_equalities(package_, cells, std::move(formulas));
    for (const Sheet& sheet : sheets) translate(sheet.cells, sheet.elements);
  }

  Sheet read_sheet(const XmlElement& table) {
    constexpr int kMostColumns = 1 << 14, kMostRows = 1 << 24;
    std::vector<Cell> cells;
    std::vector<const XmlElement*> elements;
    int row = 0;
    table.walk([&](const XmlElement& element) {
      if (element.name == "shapes" && options_.columns.empty())
        element.walk(std::bind_front(&OdfReader::read_element, this));
      if (element.name != "table-row") return element.name != "shapes";
      int column = 0;
      for (const XmlElement& cell : element.children) {
        const int end = std::min(kMostColumns, column + repeats(cell, "number-columns-repeated"));
        const std::string text = cell.child("p") ? text_in(cell) : "";
        for (; !text.empty() && column < end; ++column) {
          cells.push_back({row, column, text.substr(0, character_boundary(text, kEnoughOfACell)),
                           holds_text(cell)});
          elements.push_back(&cell);
          check_part_count(++cells_read_, "cells");
        }
        column = end;
        for (const XmlElement& note : cell.children) {
          if (note.name != "p" && options_.columns.empty())
            note.walk(std::bind_front(&OdfReader::read_element, this));
        }
      }
      row = std::min(kMostRows, row + repeats(element, "number-rows-repeated"));
      return false;
    });
    return {std::move(cells), std::move(elements)};
  }

  void translate(std::span<const Cell> cells, std::span<const XmlElement* const> elements) {
    for (std::size_t first = 0, end = 0; first < cells.size(); first = end) {
      std::vector<bool> chosen;
      for (; end < cells.size() && elements[end] == elements[first]; ++end)
        chosen.push_back(cells[end].is_chosen);
      if (std::ranges::count(chosen, true) == 0) continue;
      for (const XmlElement& paragraph : elements[first]->children) {
        if (paragraph.name == "p")
          OdfParagraphReader(file_, paragraph, styles_).add_to(package_, cells[first].row + 1);
      }
      if (std::ranges::count(chosen, false) > 0) split(*elements[first], chosen);
    }
  }

  // Equal neighbours are stored once, and only some of these are to be translated.
  void split(const XmlElement& cell, const std::vector<bool>& chosen) {
    const std::string tag = with_attribute(cell.start_tag.of(file_),
                                           cell.prefix(file_) + "number-columns-repeated", "1");
    const Range rest{cell.start_tag.end, cell.bytes().end};
    package_.add_edit(cell.bytes(), [=, source = std::string(rest.of(file_))](Splice& splice) {
      for (const bool is_chosen : chosen)
        splice.write(tag + (is_chosen ? splice.render(rest) : source));
    });
  }

  Package& package_;
  std::string_view file_;
  const ReadOptions& options_;
  Styles styles_;
  int paragraphs_ = 0;  // for messages, a paragraph's number stands in for its line
  std::size_t cells_read_ = 0;
};

}  // namespace

std::unique_ptr<Document> read_odf(std::string content, const ReadOptions& options) {
  static const RE2 text_part(R"((?:[^/]+/)?(?:content|styles)\.xml)"),
      manifest(R"(META-INF/manifest\.xml)");
  auto package = std::make_unique<Package>(std::move(content));
  for (const Package::Part& part : package->unpack_all(manifest)) {
    if (part.bytes.of(package->bytes()).find("encryption-data") != kNowhere)
      fail("this file has a password; save it without one");
  }
  const std::vector<Package::Part> parts = package->unpack_all(text_part);
  if (std::ranges::count(parts, "content.xml", &Package::Part::name) == 0)
    fail("not an OpenDocument file: the archive has no content.xml");
  OdfReader reader(*package, options);
  for (const Package::Part& part : parts) {
    // An embedded formula has a DOCTYPE.
    if (!part.bytes.empty() && (options.columns.empty() || part.name == "content.xml"))
      package->read_xml(part, std::bind_front(&OdfReader::read, &reader),
                        XmlTree::Doctype::allowed);
  }

  // The proofing language. That of a number's style is another attribute, and decides its notation.
  const std::string tag = with_region(options.languages.to);
  const std::string target =
      fmt::format(R"(fo:language="{}" fo:country="{}")", primary_language(tag),
                  is_one_of('-', tag) ? tag.substr(tag.rfind('-') + 1) : "none");
  const auto source = std::make_shared<RE2>(
      "fo:language=\"" + RE2::QuoteMeta(primary_language(options.languages.from)) +
      R"(" fo:country="\w*")");
  package->finish = [source, target](const std::string&, std::string xml) {
    RE2::GlobalReplace(&xml, *source, target);
    return xml;
  };
  return package;
}

}  // namespace regard
