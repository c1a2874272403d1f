#include <algorithm>

#include "base/ascii.h"
#include "formats/catalogues/yaml_tree.h"
#include "formats/markdown/markdown.h"
#include "text/patterns.h"

namespace regard {
namespace {

constexpr Syntax kBareScalar{unescaped, true};
constexpr Syntax kBasicString{escape_quoted, true};
constexpr Syntax kYamlSingleQuoted{
    [](std::string_view word) { return replace_characters(word, "'", {"''"}); }, true};
// TOML's literal strings have no escapes.
constexpr Syntax kTomlLiteral{
    [](std::string_view word) { return replace_characters(word, "'", {"’"}); }, true};

// French, with its space before a colon, often cannot stay a plain scalar.
std::string quote_if_not_plain(std::string_view text) {
  if (!needs_yaml_quotes(text)) return std::string(text);
  return '\'' + kYamlSingleQuoted.escape(text) + '\'';
}

// An empty line separates paragraphs.
void add_scalar_text(Pieces& pieces, std::string_view file, Range bytes) {
  std::size_t position = bytes.begin;
  for (const Range line : find_lines(bytes.of(file))) {
    if (!without_white_edges(bytes.of(file), line).empty() || line.begin == 0) continue;
    pieces.add_text(file, {position, bytes.begin + line.begin});
    pieces.add_boundary();
    position = bytes.begin + line.begin;
  }
  pieces.add_text(file, {position, bytes.end});
}

void read_quoted_scalar(SplicedDocument& document, Range value, bool is_toml) {
  const std::string_view file = document.bytes().substr(0, value.end);
  const char quote = file[value.begin];
  const bool is_triple = is_toml && value.of(file).starts_with(std::string(3, quote));
  const char specials[] = {quote, quote == '"' ? '\\' : quote, 0};
  Pieces pieces;
  for (std::size_t position = value.begin + (is_triple ? 3 : 1); position < value.end;) {
    const std::size_t special = skip_until(file, position, specials);
    add_scalar_text(pieces, file, {position, special});
    if (byte_at(file, special) == '\\') {
      const Unescaped escape = read_quoted(file, special);
      position = escape.end;
      if (static_cast<unsigned char>(byte_at(escape.text, 0)) > ' ') {
        pieces.add_escape({special, position}, escape.text);
      } else {
        pieces.add_boundary();
      }
    } else if (!is_toml && file.substr(special).starts_with("''")) {
      position = special + 2;
      pieces.add_escape({special, position}, "'");
    } else if (is_triple && special < value.end &&
               !file.substr(special).starts_with(std::string(3, quote))) {
      position = special + 1;
      pieces.add_text(file, {special, position});
    } else {
      break;
    }
  }
  document.add_segments(pieces,
                        quote == '"' ? kBasicString : (is_toml ? kTomlLiteral : kYamlSingleQuoted));
}

// `value` runs from its first character to the next key.
void read_scalar(SplicedDocument& document, Range value, bool is_toml) {
  const std::string_view file = document.bytes().substr(0, value.end);
  const char first = byte_at(file, value.begin);
  if (is_one_of(first, "\"'")) return read_quoted_scalar(document, value, is_toml);
  static const RE2 collection(R"(^([\[{&*!#]|-\s|[\w-]+:\s|(?:true|false|null)$))");
  if (is_toml || value.empty() || has_match(value.of(file), collection)) return;

  if (is_one_of(first, "|>")) {
    value.begin = skip_until(file, value.begin, "\r\n");
  } else {
    value.end = std::min(value.end, file.find(" #", value.begin));
    value = without_white_edges(file, value);
    document.repair_if_changed(value, quote_if_not_plain);
  }
  Pieces pieces;
  add_scalar_text(pieces, file, value);
  document.add_segments(pieces, kBareScalar);
}

}  // namespace

std::size_t read_front_matter(SplicedDocument& document) {
  const std::string_view file = document.bytes();
  const bool is_toml = file.starts_with("+++");
  if (!is_toml && !file.starts_with("---")) return 0;
  const std::vector<Range> lines = find_lines(file);
  const auto is_fence = [&](Range line) {
    const std::string_view text = without_white_edges(file, line).of(file);
    return !is_white(byte_at(file, line.begin)) && is_listed(text, is_toml ? "+++" : "--- ...");
  };
  const auto fence = std::find_if(lines.begin() + 1, lines.end(), is_fence);
  if (!is_fence(lines.front()) || fence == lines.end()) return 0;
  // Without a key first, the dashes are a rule and a heading's underline.
  static const RE2 first_key(R"(^(\s*#.*\n)*\s*(\[|[\w"'][\w"' .-]*[:=]))");
  if (!has_match(Range{lines[0].end, fence->begin}.of(file), first_key)) return 0;

  static const RE2 text_key(
      R"((?i)^(["']?(?:title|subtitle|linktitle|sidebar_label|description|summary)["']?[ \t]*[:=]))");
  // A landing page's text is nested under these.
  static const RE2 section(R"(^(?:hero|banner|features|sidebar):)");
  static const RE2 nested_key(R"(^(([ -]+)(?:title|tagline|text|content|details|label|alt):))");
  bool in_section = false;
  for (auto line = lines.begin() + 1; line != fence; ++line) {
    if (is_toml && byte_at(file, line->begin) == '[') break;  // a table: no longer the page's own
    if (is_ascii_letter(file[line->begin])) in_section = has_match(line->of(file), section);
    std::string key;
    std::string margin;
    if (!has_match(line->of(file), text_key, &key) &&
        !(in_section && has_match(line->of(file), nested_key, &key, &margin)))
      continue;
    const auto next_key = std::find_if(line + 1, fence, [&](Range next) {
      const Range text = without_white_edges(file, next);
      return is_toml ? has_match(next.of(file), text_key)
                     : !text.empty() && text.begin <= next.begin + margin.size();
    });
    read_scalar(document, without_white_edges(file, {line->begin + key.size(), next_key->begin}),
                is_toml);
    if (!is_toml) line = next_key - 1;
  }
  return fence->end;
}

}  // namespace regard
