// Apple's .strings: "key" = "value"; with C's comments.
#include "formats/catalogues/catalogue.h"
#include "text/patterns.h"

namespace regard {
namespace {

// `token` is quoted, or is a bare word.
std::string apple_text(std::string_view token) {
  if (!token.starts_with('"')) return std::string(token);
  std::string bytes(token.substr(1, token.size() - 2)), text;
  for (std::size_t at = 0; (at = bytes.find('\\', at)) != kNowhere; at += 2) {
    if (bytes[at + 1] == 'U') bytes[at + 1] = 'u';  // it has four digits, and not C's eight
  }
  for (std::size_t at = 0; at < bytes.size();) {
    const Unescaped next = read_quoted(bytes, at);
    // An octal escape past ASCII is in NeXT's encoding, which nobody writes.
    text +=
        next.end > at + 1 && next.text.size() == 1 && !only_ascii(next.text) ? "\uFFFD" : next.text;
    at = next.end;
  }
  return text;
}

std::string apple_string(const std::string& text) {
  return '"' +
         escape_characters(
             escape_quoted(text), [](CodePoint c) { return c.code < ' '; }, 'U') +
         '"';
}

}  // namespace

std::unique_ptr<Document> read_strings(std::string content, const ReadOptions& options) {
  static const RE2 gap(R"((?s)(?:\s|\x{FEFF}|//[^\r\n]*|/\*.*?\*/)*)");
  static const RE2 token(R"("(?s:[^"\\]|\\.)*"|[\w$/:.-]+)");
  auto catalogue = std::make_unique<Catalogue>(std::move(content), options.languages);
  const std::string_view file = catalogue->source;
  std::size_t at = 0;
  const auto next = [&] { return byte_at(file, at += match_length(gap, file.substr(at))); };
  const auto expect = [&](std::size_t size, std::string_view what) {
    if (size == 0)
      fail("line {}: expected {}, as in \"key\" = \"value\";", catalogue->line_at(at), what);
    return Range{std::exchange(at, at + size), at};
  };
  while (next() != 0) {
    const Range key = expect(match_length(token, file.substr(at)), "a key");
    Range value{key.end, key.end};
    if (next() != ';') {
      expect(next() == '=' ? 1 : 0, "=");
      next();
      value = expect(match_length(token, file.substr(at)), "a value in quotation marks");
    }
    const Range end = expect(next() == ';' ? 1 : 0, "a semicolon before this");
    // With no value, the key is its own.
    const bool is_bare = value.empty();
    const std::string text = apple_text((is_bare ? key : value).of(file));
    CatalogueEntry& entry = catalogue->add_entry(
        catalogue->root, {apple_text(key.of(file)), {key.begin, end.end}, {key.end, end.end}}, "/");
    const auto encode = [is_bare](const std::string& to) {
      return is_bare ? " = " + apple_string(to) + ';' : apple_string(to);
    };
    catalogue->translate(entry, {is_bare ? end : value, text, encode, kind_by_directives(text),
                                 text.find("%#@") == kNowhere});
  }
  return catalogue;
}

}  // namespace regard
