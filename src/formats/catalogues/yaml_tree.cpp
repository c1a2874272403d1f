#include "formats/catalogues/yaml_tree.h"

#include <yaml.h>

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "formats/document.h"
#include "formats/splice/escapes.h"
#include "text/patterns.h"

namespace regard {
namespace {

using YamlKind = YamlNode::Kind;

// By YAML 1.1 and by Ruby, which read more as values than YAML 1.2 does.
bool is_typed(std::string_view plain) {
  static const RE2 typed(
      R"((?i:y|n|yes|no|on|off|true|false|null|~|[-+]?\.(?:inf|nan)|<<|=)?|:\S.*|[-+.]?\d[-+.:,\w]*|\d{4}-\d\d?-\d\d?[Tt ]+\d[-+.:\dZ ]*)");
  return RE2::FullMatch(as_piece(plain), typed);
}

class YamlParser {
 public:
  explicit YamlParser(std::string_view text) : text_(text) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
  }
  YamlParser(const YamlParser&) = delete;
  ~YamlParser() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  std::vector<YamlNode> documents() {
    std::vector<YamlNode> roots;
    while (next() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      next();
      roots.push_back(node(1, false));
    }
    return roots;
  }

 private:
  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    const std::size_t line = parser_.error == YAML_READER_ERROR
                                 ? std::ranges::count(text_.substr(0, parser_.problem_offset), '\n')
                                 : parser_.problem_mark.line;
    fail("line {}: not valid YAML: {}", line + 1, parser_.problem);
  }

  // libyaml counts characters. Its marks mostly go forward, so each is counted on from the last.
  std::size_t offset_of(const yaml_mark_t& mark) {
    for (; characters_ < mark.index; ++characters_)
      offset_ = std::max(offset_, code_point_at(text_, offset_).end);
    for (; characters_ > mark.index; --characters_)
      offset_ = code_point_before(text_, offset_).begin;
    return offset_;
  }

  // Reads the node whose first event is the current one.
  YamlNode node(std::size_t depth, bool in_flow) {
    check_nesting(depth, static_cast<int>(event_.start_mark.line) + 1, "values are");
    check_part_count(++nodes_, "values");
    YamlNode read{.kind = YamlKind::alias,
                  .bytes = {offset_of(event_.start_mark), offset_of(event_.end_mark)},
                  .in_flow = in_flow};
    // Every kind of node has its anchor as its first field.
    if (event_.data.alias.anchor)
      read.anchor = reinterpret_cast<const char*>(event_.data.alias.anchor);
    if (event_.type == YAML_SCALAR_EVENT) read_scalar(read);
    if (event_.type != YAML_MAPPING_START_EVENT && event_.type != YAML_SEQUENCE_START_EVENT)
      return read;
    const bool is_mapping = event_.type == YAML_MAPPING_START_EVENT;
    read.kind = is_mapping ? YamlKind::mapping : YamlKind::sequence;
    read.in_flow = is_mapping ? event_.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                              : event_.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    while (next() != (is_mapping ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
      read.children.push_back(node(depth + 1, read.in_flow));
      read.bytes.end = read.children.back().bytes.end;
    }
    if (read.in_flow) read.bytes.end = std::max(read.bytes.end, offset_of(event_.end_mark));
    return read;
  }

  void read_scalar(YamlNode& read) const {
    static const RE2 properties(R"((?:[&!][^\s]*(?:\s|#[^\r\n]*)*)*)");
    const auto& scalar = event_.data.scalar;
    read.kind =
        std::array{YamlKind::plain,         YamlKind::plain,   YamlKind::single_quoted,
                   YamlKind::double_quoted, YamlKind::literal, YamlKind::folded}[scalar.style];
    read.text.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view tag = scalar.tag ? reinterpret_cast<const char*>(scalar.tag) : "";
    read.is_string = tag.empty() ? read.kind != YamlKind::plain || !is_typed(read.text)
                                 : tag == "!" || tag == YAML_STR_TAG;
    read.value = {read.bytes.begin + match_length(properties, read.bytes.of(text_)),
                  read.bytes.end};
    if (read.kind < YamlKind::literal) return;
    // The header and the blank lines at both ends stay as they are.
    const std::size_t header_end =
        std::min(skip_until(text_, read.value.begin, "\r\n"), read.bytes.end);
    read.value = without_white_edges(text_, {header_end, read.bytes.end});
    read.bytes.end = read.value.empty() ? header_end : read.value.end;
    const Range words = without_white_edges(read.text, {0, read.text.size()});
    const auto margin = [](std::string_view text, std::size_t at) {
      return at - (text.substr(0, at).find_last_of("\r\n") + 1);
    };
    if (!words.empty())
      read.indent = margin(text_, read.value.begin) -
                    std::min(margin(text_, read.value.begin), margin(read.text, words.begin));
    read.text = words.of(read.text);
  }

  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::size_t characters_ = 0;
  std::size_t offset_ = 0;
  std::size_t nodes_ = 0;
};

bool is_unprintable(CodePoint c) {
  return c.code < ' ' || (c.code >= 0x7F && c.code < 0xA0) ||
         c.among(U"\u2028\u2029\uFEFF\uFFFE\uFFFF");
}

// In a folded block, a line end between two lines of prose is a space, and a blank line is a line
// end.
std::string yaml_block(std::string_view text, const std::string& new_line, bool folds,
                       std::size_t width) {
  std::string block;
  std::size_t line_start = 0;
  bool is_prose = true;
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    const char next = byte_at(text, c.end);
    if (c.code == '\n') {
      const std::size_t end = skip_over(text, c.begin, "\n");
      const bool was_prose = std::exchange(is_prose, !is_white(byte_at(text, end)));
      for (std::size_t blank = end - c.end + (folds && was_prose && is_prose ? 1 : 0); blank > 0;
           --blank)
        block += line_end_of(new_line);
      line_start = (block += new_line).size();
      c.end = end;
    } else if (c.code == ' ' && folds && is_prose && !is_white(next) && !block.empty() &&
               !is_white(block.back()) &&
               count_characters(std::string_view(block).substr(line_start)) +
                       skip_until(text, c.end, kWhiteSpace) - c.begin >
                   width) {
      line_start = (block += new_line).size();
    } else if (c.code == '\t' || !is_unprintable(c)) {
      block += c.range().of(text);
    }
  }
  return block;
}

}  // namespace

std::vector<YamlNode> read_yaml_tree(std::string_view text) { return YamlParser(text).documents(); }

bool needs_yaml_quotes(std::string_view text) {
  static const RE2 syntax(R"(^[-?:,\[\]{}#&*!|>'"%@`\s]|^\.\.\.|:(?:\s|$)|\s#|\s$)");
  return has_match(text, syntax) || is_typed(text);
}

std::function<std::string(const std::string&)> yaml_encoder(std::string_view file,
                                                            const YamlNode& scalar,
                                                            std::string_view line_end) {
  if (scalar.kind >= YamlKind::literal) {
    const std::string new_line = std::string(line_end).append(scalar.indent, ' ');
    std::size_t width = 60;
    for (const Range line : find_lines(scalar.value.of(file)))
      width = std::max(width, without_white_edges(scalar.value.of(file), line).size());
    return [=, folds = scalar.kind == YamlKind::folded](const std::string& text) {
      return yaml_block(without_white_edges(text, {0, text.size()}).of(text), new_line, folds,
                        width);
    };
  }
  return [kind = scalar.kind, in_flow = scalar.in_flow](const std::string& text) {
    const bool needs_escapes = any_code_point(text, is_unprintable);
    const bool needs_quotes =
        needs_yaml_quotes(text) || (in_flow && text.find_first_of(",[]{}:?") != kNowhere);
    if (kind == YamlKind::plain && !needs_escapes && !needs_quotes) return text;
    if (kind == YamlKind::single_quoted && !needs_escapes)
      return '\'' + replace_characters(text, "'", {"''"}) + '\'';
    return '"' + escape_characters(escape_quoted(text), is_unprintable) + '"';
  };
}

}  // namespace regard
