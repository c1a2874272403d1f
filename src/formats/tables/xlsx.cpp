// Excel workbooks: the chosen cells, and the text of comments, shapes and charts. A cell with text
// mostly holds only a number, which points into the workbook's one list of shared strings.
#include <algorithm>
#include <charconv>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/office/drawing.h"
#include "formats/tables/chooser.h"
#include "formats/tables/equalities.h"

namespace regard {
namespace {

class WorkbookReader {
 public:
  WorkbookReader(Package& package, const ReadOptions& options)
      : package_(package), options_(options) {}

  void read() {
    static const RE2 book(R"(xl/workbook\.xml)"), strings(R"((?i)xl/sharedStrings\.xml)"),
        sheets(R"(xl/worksheets/[^/]+\.xml)");
    static const RE2 users(R"(xl/(?:tables/[^/]+|pivotCache/pivotCacheDefinition\d*)\.xml)");
    static const RE2 comments(R"(xl/(?:comments/)?comments?\d*\.xml)"),
        drawings(R"(xl/(?:drawings/drawing|charts/chart)\d*\.xml)");
    const std::vector<Package::Part> sheet_parts = package_.unpack_all(sheets),
                                     books = package_.unpack_all(book);
    if (books.empty()) fail("not an Excel file: the archive has no xl/workbook.xml");
    for (const Package::Part& part : package_.unpack_all(strings)) {
      with_context(part.name, [&] { strings_tree_.emplace(package_.bytes(), part.bytes); });
      for (const XmlElement& string : strings_tree_->root().children) {
        if (string.name == "si") strings_.push_back({&string, text_of(string)});
      }
    }
    for (const Package::Part& part : package_.unpack_all(users))
      package_.read_xml(part, std::bind_front(&WorkbookReader::keep_names, this));
    std::vector<Sheet> all;
    for (const Package::Part& part : sheet_parts) {
      with_context(part.name,
                   [&] { all.push_back(read_sheet(XmlTree(package_.bytes(), part.bytes))); });
    }
    package_.read_xml(books.front(), [&](const XmlElement& root) {
      keep_names(root);
      ask_to_calculate(root);
      root.walk([&](const XmlElement& element) {
        if (element.name == "sheet") formulas_.note_sheet(attribute(element, "name"), {});
        return true;
      });
    });

    std::vector<std::span<Cell>> cells;
    for (Sheet& sheet : all) formulas_.note_sheet("", cells.emplace_back(sheet.cells));
    CellChooser(options_, CellChooser::Reader::person).choose(cells, formulas_);
    keep_equalities(package_, cells, std::move(formulas_));
    for (const Sheet& sheet : all) {
      for (std::size_t i = 0; i < sheet.cells.size(); ++i) {
        if (sheet.places[i].shared && !sheet.cells[i].is_chosen)
          sheet.places[i].shared->must_stay = true;
      }
    }
    for (const Sheet& sheet : all) translate(sheet);
    append_copies();
    if (!options_.columns.empty()) return;
    for (const Package::Part& part : package_.unpack_all(drawings)) read_drawing(package_, part);
    for (const Package::Part& part : package_.unpack_all(comments)) {
      package_.read_xml(part, [&](const XmlElement& root) {
        root.walk([&](const XmlElement& element) {
          if (element.name == "text") read_rich_text(package_, element);
          return true;
        });
      });
    }
  }

 private:
  struct SharedString {
    const XmlElement* element;
    std::string text;
    bool must_stay = false;  // for some cell that was not chosen
    bool is_read = false;
    std::size_t copy = 0;  // the number of the string that is translated in its place
  };
  struct Place {
    SharedString* shared = nullptr;
    const XmlElement* element = nullptr;  // with the shared string's number, or the cell's own text
  };
  struct Sheet {
    XmlTree tree;
    std::vector<Cell> cells{};
    std::vector<Place> places{};
  };

  std::string attribute(const XmlElement& element, std::string_view name) const {
    return element.attribute(package_.bytes(), name);
  }
  std::string content_of(const XmlElement& element) const {
    return xml_text(element.content().of(package_.bytes()));
  }

  std::string text_of(const XmlElement& string) const {
    std::string text;
    string.walk([&](const XmlElement& element) {
      if (element.name == "t") text += content_of(element);
      return element.name != "rPh";  // a reading aid
    });
    return text;
  }

  static std::size_t number_in(std::string_view text) {
    std::size_t number = kNowhere;
    std::from_chars(text.begin() + skip_until(text, 0, kDigits), text.end(), number);
    return number;
  }

  // Excel finds a table's or a pivot table's column by the text of its heading, and would call the
  // file damaged if that changed.
  void keep_names(const XmlElement& root) {
    root.walk([&](const XmlElement& element) {
      if (is_listed(element.name, "tableColumn cacheField")) {
        std::string name = attribute(element, "name");
        RE2::GlobalReplace(&name, "(?i)_x000a_", "\n");
        formulas_.keep(name);
        formulas_.keep(attribute(element, "totalsrowlabel"));
      } else if (is_listed(element.name, "filter customFilter")) {
        formulas_.keep(attribute(element, "val"));
      } else if (is_listed(element.name, "f formula formula1 formula2 definedName") &&
                 element.children.empty()) {
        formulas_.note_formula(content_of(element));
      }
      if (element.name == "cacheField") formulas_.note_pivot_table();
      if (element.name == "table") note_table(element);
      if (element.name == "definedName")
        formulas_.note_name(attribute(element, "name"), content_of(element));
      return true;
    });
  }

  void note_table(const XmlElement& table) {
    const std::string name = attribute(table, "displayname"), cells = attribute(table, "ref");
    formulas_.note_name(name, cells);
    const XmlElement* columns = table.child("tableColumns");
    for (int i = 0; columns && i < std::ssize(columns->children); ++i)
      formulas_.note_name(name + '[' + attribute(columns->children[i], "name") + ']', cells, i);
  }

  Sheet read_sheet(XmlTree tree) {
    Sheet sheet{std::move(tree)};
    const XmlElement& root = sheet.tree.root();
    keep_names(root);
    const XmlElement* data = root.child("sheetData");
    int row_number = -1;
    for (const XmlElement& row : data ? std::span(data->children) : std::span<const XmlElement>()) {
      constexpr std::size_t kMostRows = 1 << 20;
      const std::size_t stated = number_in(attribute(row, "r"));
      row_number = stated <= kMostRows ? static_cast<int>(stated) - 1 : row_number + 1;
      int column = -1;
      for (const XmlElement& cell : row.children) {
        const std::string address = attribute(cell, "r");
        column = address.empty() ? column + 1 : column_number(address);
        if (!cell.children.empty()) read_cell(cell, {row_number, column, "", false}, sheet);
      }
    }
    return sheet;
  }

  void read_cell(const XmlElement& element, Cell cell, Sheet& sheet) {
    Place place;
    const XmlElement *value = element.child("v"), *own = element.child("is");
    const std::string type = attribute(element, "t");
    if (value) cell.text = content_of(*value);
    if (type == "s" && value && number_in(cell.text) < strings_.size()) {
      place = {&strings_[number_in(cell.text)], value};
      cell.text =
          place.shared->text.substr(0, character_boundary(place.shared->text, kEnoughOfACell));
    } else if (own) {
      place.element = own;
      cell.text = text_of(*own);
    }
    cell.is_text = place.element != nullptr && !element.child("f");
    if (cell.text.empty()) return;
    sheet.cells.push_back(std::move(cell));
    sheet.places.push_back(place);
  }

  void translate(const Sheet& sheet) {
    for (std::size_t i = 0; i < sheet.cells.size(); ++i) {
      SharedString* shared = sheet.places[i].shared;
      const int line = sheet.cells[i].row + 1;
      if (!sheet.cells[i].is_chosen) continue;
      if (!shared) {
        read_rich_text(package_, *sheet.places[i].element, line);
        continue;
      }
      if (!std::exchange(shared->is_read, true)) {
        read_rich_text(package_, *shared->element, line);
        if (shared->must_stay)
          shared->copy = strings_.size() + copies_.size(),
          copies_.push_back(shared->element->bytes());
      }
      if (shared->must_stay)
        package_.replace(sheet.places[i].element->content(), std::to_string(shared->copy));
    }
  }

  // A string that must stay is written as it was, and its translation goes at the end of the list.
  void append_copies() {
    if (copies_.empty()) return;
    const XmlElement& list = strings_tree_->root();
    const std::size_t count = strings_.size() + copies_.size();
    package_.replace(list.start_tag, with_attribute(list.start_tag.of(package_.bytes()),
                                                    "uniqueCount", std::to_string(count)));
    std::vector<Range> originals = copies_;
    std::ranges::sort(originals);
    const Range all{list.start_tag.end, list.bytes().end};
    const std::size_t end = strings_.back().element->bytes().end;
    package_.add_edit(all, [=, copies = copies_, &package = package_](Splice& splice) {
      std::size_t position = all.begin;
      for (const Range original : originals) {
        splice.copy({std::exchange(position, original.end), original.begin});
        splice.write(original.of(package.bytes()));
      }
      splice.copy({position, end});
      for (const Range copy : copies) splice.copy(copy);
      splice.copy({end, all.end});
    });
  }

  // A formula's last result is stored beside it, and may be the English of another cell.
  void ask_to_calculate(const XmlElement& book) {
    const XmlElement* settings = book.child("calcPr");
    if (!settings || !formulas_.exist()) return;
    package_.replace(settings->start_tag, with_attribute(settings->start_tag.of(package_.bytes()),
                                                         "fullCalcOnLoad", "1"));
  }

  Package& package_;
  const ReadOptions& options_;
  Formulas formulas_;
  std::optional<XmlTree> strings_tree_;
  std::vector<SharedString> strings_;
  std::vector<Range> copies_;
};

}  // namespace

std::unique_ptr<Document> read_xlsx(std::string content, const ReadOptions& options) {
  auto package = std::make_unique<Package>(std::move(content));
  WorkbookReader(*package, options).read();
  return package;
}

}  // namespace regard
