#include <algorithm>
#include <map>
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

class ParagraphReader {
 public:
  ParagraphReader(std::string_view file, const XmlElement& paragraph)
      : file_(file), position_(paragraph.start_tag.end) {
    read_children(paragraph);
  }

  ParagraphRuns finish(Pieces& pieces) {
    for (auto begin = items_.begin(); begin != items_.end();) {
      const auto end = std::find_if(begin + 1, items_.end(), [](const Item& item) {
        return item.piece.role == Role::boundary;
      });
      add_pieces({begin, end}, pieces);
      begin = end;
    }
    return std::move(paragraph_);
  }

 private:
  // A piece, or the whole of a text element.
  struct Item {
    Piece piece;
    bool is_text = false;
    std::string format{};
    bool is_contained = false;
  };
  // Word's fields are marks among the runs: begin, an instruction, separate, a result, end.
  struct Field {
    std::size_t item;
    std::size_t begin;
    const XmlElement* container;
    bool is_link = false;
  };

  // Takes every byte since the last piece, so that white space between elements is not lost.
  Range take(std::size_t end) { return {std::exchange(position_, end), end}; }
  void add(Role role, std::size_t end, std::string text = {}) {
    items_.push_back({{role, take(end), std::move(text)}});
  }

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
    const Range open = take(text.begin);
    items_.push_back({{Role::word, take(text.end)}, true, format, container_ != nullptr});
    paragraph_.texts.push_back({{open, take(element.bytes().end)}, keeps_space});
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

  static std::string commonest_format(std::span<const Item> items) {
    std::map<std::string, std::size_t> sizes{{"", 0}};
    for (const Item& item : items) {
      if (item.is_text && !item.is_contained) sizes[item.format] += item.piece.bytes.size();
    }
    return std::ranges::max_element(sizes, {}, [](const auto& size) { return size.second; })->first;
  }

  // The last text that has the first item's format, with nothing but marks between.
  static std::size_t end_of_format(std::span<const Item> items) {
    std::size_t last = 0;
    for (std::size_t i = 1; i < items.size(); ++i) {
      if (items[i].is_text && items[i].format == items[0].format) {
        last = i;
      } else if (items[i].is_text ||
                 (items[i].piece.role != Role::mark && items[i].piece.role != Role::word)) {
        break;
      }
    }
    return last;
  }

  void add_pieces(std::span<const Item> items, Pieces& pieces) {
    const std::string plain = commonest_format(items);
    std::size_t span_end = kNowhere;
    std::string_view span_name;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const Range bytes = items[i].piece.bytes;
      if (!items[i].is_text) {
        pieces.add(items[i].piece);
        continue;
      }
      if (span_end == kNowhere && items[i].format != plain) {
        span_end = i + end_of_format(items.subspan(i));
        span_name = mentions(items[i].format, "vertAlign") ? "sup" : "";
        pieces.add(Role::open, {bytes.begin, bytes.begin}, span_name);
      }
      paragraph_.slots.push_back({bytes.begin, span_end == kNowhere});
      pieces.add(Role::mark, {bytes.begin, bytes.begin});
      add_text_with_references(pieces, file_, bytes);
      if (span_end == i) {
        span_end = kNowhere;
        pieces.add(Role::close, {bytes.end, bytes.end}, span_name);
      }
    }
  }

  std::string_view file_;
  std::size_t position_;
  const XmlElement* container_ = nullptr;
  std::vector<Field> fields_;
  std::vector<Item> items_;
  ParagraphRuns paragraph_;
};

}  // namespace

bool is_word_element(const XmlElement& element, std::string_view names) {
  // Transitional and Strict Open XML.
  return is_listed(element.name, names) &&
         (element.space == "http://schemas.openxmlformats.org/wordprocessingml/2006/main" ||
          element.space == "http://purl.oclc.org/ooxml/wordprocessingml/main");
}

ParagraphRuns read_paragraph(std::string_view file, const XmlElement& paragraph, Pieces& pieces) {
  return ParagraphReader(file, paragraph).finish(pieces);
}

}  // namespace regard
