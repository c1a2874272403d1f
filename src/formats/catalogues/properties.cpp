// Java's .properties, as Properties.load() reads them.
#include "base/unicode.h"
#include "formats/catalogues/catalogue.h"
#include "text/patterns.h"

namespace regard {
namespace {

// Reads the bytes of a key or a value. A backslash at a line's end joins the next one to it.
std::string java_text(std::string_view bytes, int line) {
  static const RE2 continuation(R"(\\(?:\r\n?|\n|$)[ \t\f]*)"), code_unit(R"(\\u[[:xdigit:]]{4})");
  std::string text;
  for (std::size_t at = 0; at < bytes.size();) {
    const char next = byte_at(bytes, at + 1);
    if (bytes[at] != '\\') {
      text += bytes[at++];
    } else if (const std::size_t size = match_length(continuation, bytes.substr(at))) {
      at += size;
    } else if (is_one_of(next, "tnrfu")) {
      if (next == 'u' && match_length(code_unit, bytes.substr(at)) == 0)
        fail("line {}: \\u needs four hexadecimal digits", line);
      const Unescaped escape = read_quoted(bytes, at);
      text += escape.text;
      at = escape.end;
    } else {
      text += next;
      at += 2;
    }
  }
  return text;
}

// A file in plain ASCII may be read as Latin-1 or as UTF-8, and only \u means the same in both.
std::string java_value(const std::string& text, bool in_ascii) {
  std::string value = replace_characters(text, "\\\t\n\r\f", {"\\\\", "\\t", "\\n", "\\r", "\\f"});
  if (is_one_of(byte_at(value, 0), " =:")) value.insert(0, "\\");
  return escape_characters(value,
                           [&](CodePoint c) { return c.code < ' ' || (in_ascii && c.code > '~'); });
}

}  // namespace

std::unique_ptr<Document> read_properties(std::string content, const ReadOptions& options) {
  static const RE2 pair(
      R"(((?:[^\\=: \t\f\r\n]|\\(?:\r\n?|\n)[ \t\f]*|\\.?)*)(?:[ \t\f]|\\(?:\r\n?|\n))*[=:]?(?:[ \t\f]|\\(?:\r\n?|\n))*((?:[^\\\r\n]|\\\r\n|\\(?s:.)?)*))");
  static const RE2 argument(R"(\{\d+[,}])");
  auto catalogue = std::make_unique<Catalogue>(std::move(content), options.languages);
  const std::string_view file = catalogue->source;
  const bool in_ascii = only_ascii(file);
  for (std::size_t at = 0; (at = skip_over(file, at, " \t\f\r\n")) < file.size();) {
    re2::StringPiece rest = as_piece(file.substr(at)), key, value;
    if (is_one_of(file[at], "#!") || !RE2::Consume(&rest, pair, &key, &value) ||
        rest.size() == file.size() - at) {
      at = skip_until(file, at, "\r\n");
      continue;
    }
    const Range bytes = range_in(file, value);
    const std::size_t key_end = range_in(file, key).end;  // a key alone has not even a separator
    const int line = catalogue->line_at(at);
    CatalogueEntry& entry = catalogue->add_entry(
        catalogue->root,
        {java_text(range_in(file, key).of(file), line), {at, bytes.end}, {key_end, bytes.end}},
        "#!");
    const std::string text = java_text(bytes.of(file), line);
    const MessageKind kind =
        has_match(text, argument) ? MessageKind::java : kind_by_directives(text);
    catalogue->translate(
        entry, {bytes, text, [in_ascii](const std::string& to) { return java_value(to, in_ascii); },
                kind, true});
    at = bytes.end;
  }
  return catalogue;
}

}  // namespace regard
