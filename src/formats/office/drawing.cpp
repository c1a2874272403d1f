#include "formats/office/drawing.h"

#include "base/ascii.h"

namespace regard {
namespace {

class RichTextReader : public RunsReader {
 public:
  RichTextReader(std::string_view file, const XmlElement& paragraph) : RunsReader(file, paragraph) {
    paragraph_.has_one_text_in_a_run = true;
    shows_line_ends_ = paragraph.name != "p";
    for (const XmlElement& child : paragraph.children) {
      if (child.name == "r") {
        read_run(child);
      } else if (child.name == "t") {
        read_text(child, "", /*keeps_space=*/true);
      } else {
        const bool is_shown =
            is_listed(child.name, "fld m AlternateContent");  // a field, a formula
        add(child.name == "br" ? Role::forced_line
            : is_shown         ? Role::kept
                               : Role::boundary,
            child.bytes().end);
      }
    }
  }

 private:
  void read_run(const XmlElement& run) {
    static const RE2 unseen(
        R"(\s(?:lang|altLang|dirty|err|noProof|smtClean|smtId|baseline="0")(?:="[^"]*")?|^<[\w:]+|\s*/?>$)");
    static const RE2 code_font(
        R"(<\w+:latin typeface="(?:Courier|Consolas|Menlo|Monaco|Lucida Console|[^"]* (?:Mono|Code)\b))");
    const XmlElement* properties = run.child("rPr");
    const XmlElement* text = run.child("t");
    if (text == nullptr || text->content().empty()) return add(Role::mark, run.bytes().end);
    std::string format(properties ? properties->bytes().of(file_) : "");
    if (has_match(format, code_font)) return add(Role::kept, run.bytes().end);
    RE2::GlobalReplace(&format, unseen, "");
    const Range open = take(text->start_tag.begin);
    read_text(*text, format, !shows_line_ends_ || text->attribute(file_, "space") == "preserve");
    paragraph_.runs.push_back({open, take(run.bytes().end)});
  }

  void read_text(const XmlElement& text, const std::string& format, bool keeps_space) {
    if (text.content().empty() || is_one_of('<', text.content().of(file_)))
      return add(Role::kept, text.bytes().end);
    add_text(text.content(), text.bytes().end, format, format.find("hlinkClick") != kNowhere,
             keeps_space);
  }
};

void read_description(Package& package, const XmlElement& shape) {
  static constexpr Syntax kAttribute{[](std::string_view word) {
    return replace_characters(escape_xml(word), "\"'", {"&quot;", "&apos;"});
  }};
  Pieces pieces;
  add_text_with_references(pieces, package.bytes(),
                           shape.find_attribute(package.bytes(), "descr").value_or(Range()));
  package.add_segments(pieces, kAttribute);
}

}  // namespace

void read_rich_text(SplicedDocument& document, const XmlElement& paragraph, int line) {
  RichTextReader(document.bytes(), paragraph).add_to(document, line);
}

void read_drawing(Package& package, const Package::Part& part) {
  package.read_xml(part, [&](const XmlElement& root) {
    const bool is_template = is_listed(root.name, "sldLayout sldMaster");
    root.walk([&](const XmlElement& element) {
      // A template's placeholders say only "Click to edit", and no slide shows that.
      if (is_template && element.name == "sp" &&
          element.content().of(package.bytes()).find(":ph ") != kNowhere)
        return false;
      if (element.name == "cNvPr") read_description(package, element);
      if (element.name == "p" && element.space.find("/drawingml/") != kNowhere)
        read_rich_text(package, element);
      return true;
    });
  });
}

}  // namespace regard
