#include <algorithm>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/html/components.h"
#include "formats/markdown/masks.h"
#include "text/patterns.h"

namespace regard {
namespace {

constexpr std::size_t kLongestTag = 4000;
// Shortcodes whose first parameter is a title, even with no name.
constexpr std::string_view kTitledShortcodes = "details expand tab";

// Template languages differ in their escapes, so syntax is replaced by characters that look like
// it.
constexpr Syntax kParameter{
    [](std::string_view word) {
      return replace_characters(defuse_tags(word), "\"\\{}", {"”", "＼", "｛", "｝"});
    },
    true};

// Group 1 marks a closing tag, and group 2 is the name.
const RE2& tag_start() {
  static const RE2 pattern(R"(\{(?:\{[<%]|%-?)\s*(/\s*|end)?([\w./-]+))");
  return pattern;
}

// Tabs hold code in the themes of Kubernetes and Docsy.
bool opens_code(const std::string& name, std::string_view tag) {
  return holds_code(name) || name == "highlight" || tag.find("codelang=") != kNowhere ||
         (name == "tabpane" && tag.find("text=") == kNowhere);
}

// Whether the line before ends in the middle of a sentence.
bool follows_words(std::string_view file, std::size_t position) {
  static const RE2 unfinished(R"([A-Za-z,]\r?\n[ \t>]*$)");
  constexpr std::size_t kReach = 80;
  return has_match(Range{position - std::min(position, kReach), position}.of(file), unfinished);
}

std::size_t indentation_at(std::string_view file, std::size_t position) {
  std::size_t spaces = 0;
  while (spaces < position && file[position - spaces - 1] == ' ') ++spaces;
  return spaces;
}

}  // namespace

TemplateMasker::TemplateMasker(Masks& masks, SplicedDocument& document)
    : masks_(masks), document_(document) {
  re2::StringPiece rest = as_piece(masks.file);
  for (std::string closes, name; RE2::FindAndConsume(&rest, tag_start(), &closes, &name);) {
    if (!closes.empty()) paired_.insert(name);
  }
}

std::size_t TemplateMasker::mask(std::size_t position) {
  const std::string_view file = masks_.file;
  const std::string_view start = file.substr(position, 3);
  if (!start.starts_with("{{") && !start.starts_with("{%")) return position;
  const bool is_hugo = start == "{{<" || start == "{{%";
  const std::string closer = start == "{{<"    ? ">}}"
                             : is_hugo         ? "%}}"
                             : start[1] == '%' ? "%}"
                                               : "}}";
  const std::size_t close = masks_.find(closer, position + 2);
  if (close == kNowhere || close > position + kLongestTag) return position;
  Range tag{position, close + closer.size()};
  static const RE2 blank_line(R"(\n\s*\n)");
  if (!is_hugo && has_match(tag.of(file), blank_line)) return position;
  masks_.site.has_heading_ids |= is_hugo;

  re2::StringPiece rest = as_piece(tag.of(file));
  std::string closes;
  std::string name;
  RE2::Consume(&rest, tag_start(), &closes, &name);
  const bool is_paired = paired_.contains(name) && file[close - 1] != '/';
  const bool is_code = is_paired && closes.empty() && opens_code(name, tag.of(file));
  if (is_code && masks_.may_search()) {
    const RE2 end(R"(\{(?:\{[<%]|%-?)\s*(?:/\s*|end))" + RE2::QuoteMeta(name) +
                  R"(\s*-?[>%]\}\}?)");
    re2::StringPiece after = as_piece(file.substr(tag.end));
    const bool is_closed = RE2::FindAndConsume(&after, end);
    masks_.failed_searches += is_closed ? 0 : 1;
    if (is_closed) tag.end = file.size() - after.size();
  } else if (closes.empty() && !name.empty()) {
    read_parameters(name, {tag.end - rest.size(), close});
  }
  // In HTML it reads as a plain {{ value }}, whose quotes end no attribute.
  std::replace_if(
      masks_.html.data() + tag.begin + 2, masks_.html.data() + tag.end - 2,
      [](char c) { return is_one_of(c, "<>\"'{}"); }, ' ');

  const bool starts = masks_.starts_line(tag.begin);
  const bool ends = masks_.ends_line(tag.end);
  const bool is_statement = start[1] == '%' || is_paired;
  if (starts && ends && (is_statement || (is_hugo && !follows_words(file, tag.begin)))) {
    // In nested tags each body is indented by two more, as a list item's is.
    const std::size_t margin = indentation_at(file, tag.begin);
    const bool indents_body =
        is_paired && closes.empty() && !is_code && margin > 0 &&
        indentation_at(file, skip_over(file, tag.end, kWhiteSpace)) == margin + 2;
    return indents_body ? masks_.overwrite(tag, "- #") : masks_.hide_lines(tag);
  }
  if (!is_paired || is_code) {
    return masks_.add_island(
        tag, is_listed(name, "if else elif elsif for set assign") ? Role::boundary : Role::kept);
  }
  if (!is_hugo || (closes.empty() ? starts : ends)) return masks_.add_island(tag, Role::boundary);
  return masks_.add_island(tag, closes.empty() ? Role::open : Role::close, name);
}

void TemplateMasker::read_parameters(const std::string& name, Range bytes) {
  static const RE2 parameter(R"re(\s+(?:([\w-]+)\s*=\s*)?(?:"((?:[^"\\]|\\.)*)"|`[^`]*`|\S+))re");
  re2::StringPiece rest = as_piece(bytes.of(masks_.file));
  std::string key;
  re2::StringPiece value;
  for (bool is_first = true; RE2::Consume(&rest, parameter, &key, &value); is_first = false) {
    const bool is_text = key.empty() ? is_first && is_listed(name, kTitledShortcodes)
                                     : is_text_property(ascii_lower(key));
    const std::string_view text(value.data(), value.size());
    if (!is_text || !reads_as_label(text)) continue;
    Range left = Range{0, text.size()}.shifted(text.data() - masks_.file.data());
    Pieces pieces;
    while (!left.empty()) {
      const std::size_t escape = skip_until(masks_.file.substr(0, left.end), left.begin, "\\");
      pieces.add_text(masks_.file, {left.begin, escape});
      left.begin = std::min(escape + 2, left.end);
      if (escape < left.end) pieces.add(Role::kept, {escape, left.begin});
    }
    document_.add_segments(pieces, kParameter);
  }
}

}  // namespace regard
