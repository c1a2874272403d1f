#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "formats/office/docx.h"
#include "text/patterns.h"

namespace regard {
namespace {

// Elements whose runs belong to the sentence around them.
constexpr std::string_view kRunContainers = "hyperlink ins moveTo smartTag customXml sdt dir bdo";
// Run properties that do not show.
constexpr std::string_view kUnseenProperties = "lang noProof kern bCs iCs szCs webHidden rPrChange";

bool mentions(std::string_view text, std::string_view word) { return text.find(word) != kNowhere; }

// By the names of the styles that Word, LibreOffice and Pandoc give to code.
bool has_code_style(std::string_view file, const XmlElement& properties) {
  static const RE2 code("Code|Verbatim|Preformatted|SourceText");
  static const RE2 other_code(
      "(?i)(?:post(?:al)?|zip|bar|dress|area|country|product|qr)[-_ ]?code|code[-_ ]?of");
  return std::ranges::any_of(properties.children, [&](const XmlElement& property) {
    const std::string_view tag = property.start_tag.of(file);
    return is_word_element(property, "pStyle rStyle") && has_match(tag, code) &&
           !has_match(tag, other_code);
  });
}

Role role_in_run(const XmlElement& element) {
  if (is_word_element(element, "tab ptab br cr")) return Role::boundary;
  if (is_word_element(element, "sym")) return Role::kept;
  const bool is_unseen = is_word_element(
      element, "t softHyphen lastRenderedPageBreak commentReference annotationRef instrText");
  return is_unseen ? Role::mark : Role::object;
}

class ParagraphReader : public RunsReader {
 public:
  ParagraphReader(std::string_view file, const XmlElement& paragraph)
      : RunsReader(file, paragraph) {
    read_children(paragraph);
  }

 private:
  // Word's fields are marks among the runs: begin, an instruction, separate, a result, end.
  struct Field {
    std::size_t item;
    std::size_t begin;
    const XmlElement* container;
    bool is_link = false;
  };

  void read_children(const XmlElement& parent) {
    for (const XmlElement& child : parent.children) {
      const bool is_link_field =
          is_word_element(child, "fldSimple") && mentions(child.start_tag.of(file_), "HYPERLINK");
      if (is_word_element(child, "pPr")) {
        if (has_code_style(file_, child)) return;
        add(Role::boundary, child.bytes().end);
      } else if (child.name.ends_with("Pr") && container_ != nullptr &&
                 items_.back().piece.role == Role::open) {
        items_.back().piece.bytes.end = take(child.bytes().end).end;
      } else if (child.end_tag.empty()) {
        add(Role::mark, child.bytes().end);
      } else if (is_word_element(child, "sdtContent") && container_ != nullptr &&
                 items_.back().piece.role == Role::open) {
        items_.back().piece.bytes.end = take(child.start_tag.end).end;
        read_children(child);
      } else if (is_word_element(child, "r")) {
        read_run(child);
      } else if (is_word_element(child, kRunContainers) || is_link_field) {
        read_container(child);
      } else {
        const bool is_shown = is_listed(child.name, "fldSimple oMath oMathPara AlternateContent");
        add(is_shown ? Role::kept : Role::mark, child.bytes().end);
      }
    }
  }

  void read_container(const XmlElement& container) {
    const XmlElement* outer = std::exchange(container_, &container);
    const std::string name = std::to_string(container.start_tag.begin);
    add(Role::open, container.start_tag.end, name);
    items_.back().piece.is_link = container.name == "hyperlink";
    read_children(container);
    add(Role::close, container.bytes().end, name);
    container_ = outer;
  }

  void read_run(const XmlElement& run) {
    std::span<const XmlElement> children = run.children;
    const bool has_properties = !children.empty() && is_word_element(children.front(), "rPr");
    if (children.size() == (has_properties ? 1 : 0)) return add(Role::mark, run.bytes().end);

    const Range open = take(has_properties ? children.front().bytes().end : run.start_tag.end);
    const std::string format = has_properties ? format_of_run(children.front()) : "";
    const bool is_code = has_properties && has_code_style(file_, children.front());
    for (const XmlElement& child : children.subspan(has_properties ? 1 : 0)) {
      const std::string_view content = child.content().of(file_);
      if (is_word_element(child, "t") && !content.empty()) {
        if (is_code || mentions(content, "<")) {
          add(Role::kept, child.bytes().end);
        } else {
          read_text(child, format);
        }
      } else if (is_word_element(child, "noBreakHyphen")) {
        add(Role::word, child.bytes().end, "-");
      } else if (is_word_element(child, "fldChar")) {
        read_field_mark(child);
      } else {
        if (child.name == "instrText" && !fields_.empty()) {
          fields_.back().is_link |= mentions(content, "HYPERLINK");
        }
        add(role_in_run(child), child.bytes().end);
      }
    }
    paragraph_.runs.push_back({open, take(run.bytes().end)});
  }

  std::string format_of_run(const XmlElement& properties) const {
    std::string format;
    for (const XmlElement& property : properties.children) {
      const std::string_view bytes = property.bytes().of(file_);
      const bool is_hint = mentions(bytes, "hint=") && std::ranges::count(bytes, '=') == 1;
      if (!is_hint && !is_word_element(property, kUnseenProperties)) format += bytes;
    }
    return format;
  }

  void read_text(const XmlElement& element, const std::string& format) {
    const bool keeps_space = mentions(element.start_tag.of(file_), "preserve");
    const Range text =
        keeps_space ? element.content() : without_white_edges(file_, element.content());
    if (text.empty()) return add(Role::mark, element.bytes().end);
    add_text(text, element.bytes().end, format, container_ != nullptr, keeps_space);
  }

  // A link's text is a span. Any other field's result is worked out by Word, and is one kept part.
  void read_field_mark(const XmlElement& mark) {
    const std::string_view tag = mark.start_tag.of(file_);
    const std::size_t end = mark.bytes().end;
    if (mentions(tag, "begin")) fields_.push_back({items_.size(), position_, container_});
    if (mentions(tag, "begin") || fields_.empty() || fields_.back().container != container_) {
      return add(Role::boundary, end);
    }
    const Field field = fields_.back();
    const bool is_end = !mentions(tag, "separate");
    const bool closes_link = is_end && field.is_link && items_[field.item].piece.role == Role::open;
    if (is_end) fields_.pop_back();
    if (!closes_link) {
      items_.resize(field.item);
      position_ = field.begin;
    }
    const std::string name = std::to_string(field.begin);
    if (is_end && !closes_link) return add(Role::kept, end);
    add(is_end ? Role::close : Role::open, end, name);
  }

  const XmlElement* container_ = nullptr;
  std::vector<Field> fields_;
};

}  // namespace

bool is_word_element(const XmlElement& element, std::string_view names) {
  // Transitional and Strict Open XML.
  return is_listed(element.name, names) &&
         (element.space == "http://schemas.openxmlformats.org/wordprocessingml/2006/main" ||
          element.space == "http://purl.oclc.org/ooxml/wordprocessingml/main");
}

void read_word_paragraph(SplicedDocument& document, const XmlElement& paragraph, int number) {
  ParagraphReader(document.bytes(), paragraph).add_to(document, number);
}

}  // namespace regard
