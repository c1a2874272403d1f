#include "formats/splice/escapes.h"

#include <fmt/format.h>
#include <gumbo.h>
#include <unicode/utf16.h>

#include <charconv>
#include <map>

#include "base/ascii.h"
#include "base/unicode.h"

namespace regard {
namespace {

// Reads up to `size` digits, and moves `position` past them.
char32_t read_digits(std::string_view text, std::size_t& position, std::size_t size, int base) {
  const std::string_view digits = text.substr(position, size);
  unsigned value = 0;
  position += std::from_chars(digits.begin(), digits.end(), value, base).ptr - digits.begin();
  return value;
}

const GumboNode& child_of(const GumboNode& element, unsigned index) {
  return *static_cast<const GumboNode*>(element.v.element.children.data[index]);
}

}  // namespace

std::string without_controls(std::string_view word) {
  std::string text(word);
  std::erase_if(text, [](unsigned char c) { return c < ' '; });
  return text;
}

std::string replace_characters(std::string_view word, std::string_view from,
                               std::initializer_list<std::string_view> to) {
  std::string text;
  for (const char c : word) {
    const std::size_t index = from.find(c);
    text += index == kNowhere ? std::string_view(&c, 1) : std::data(to)[index];
  }
  return text;
}

std::string escape_markup(std::string_view word) {
  return replace_characters(word, "&<>", {"&amp;", "&lt;", "&gt;"});
}

std::string defuse_tags(std::string_view word) {
  return word == "<" ? "<" : replace_characters(word, "<", {"<\u2060"});
}

std::string escape_quoted(std::string_view text) {
  return replace_characters(text, "\"\\\a\b\f\n\r\t\v",
                            {"\\\"", "\\\\", "\\a", "\\b", "\\f", "\\n", "\\r", "\\t", "\\v"});
}

std::string escape_characters(std::string_view text, const std::function<bool(CodePoint)>& test,
                              char letter) {
  std::string escaped;
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    const auto unit = [&](unsigned code) { return fmt::format("\\{}{:04X}", letter, code); };
    escaped += !test(c)                  ? std::string(c.range().of(text))
               : U16_LENGTH(c.code) == 1 ? unit(c.code)
                                         : unit(U16_LEAD(c.code)) + unit(U16_TRAIL(c.code));
  }
  return escaped;
}

Unescaped read_quoted(std::string_view text, std::size_t position) {
  if (text[position] != '\\') return {{text[position]}, position + 1};
  const char kind = byte_at(text, position + 1);
  Unescaped escape{"", std::min(position + 2, text.size())};
  if (const std::size_t i = std::string_view("abfnrtv\"\\/'?").find(kind); i != kNowhere) {
    escape.text = "\a\b\f\n\r\t\v\"\\/'?"[i];
  } else if (kind >= '0' && kind <= '7') {
    escape.text = static_cast<char>(read_digits(text, --escape.end, 3, 8));
  } else if (is_one_of(kind, "xuU")) {
    char32_t character = read_digits(text, escape.end, kind == 'x' ? 2 : (kind == 'u' ? 4 : 8), 16);
    if (U16_IS_LEAD(character) && text.substr(escape.end).starts_with("\\u")) {
      const char32_t trail = read_digits(text, escape.end += 2, 4, 16);
      character = U16_GET_SUPPLEMENTARY(character, trail);
    }
    if (character <= 0x10FFFF && !U_IS_SURROGATE(character))
      append_character(escape.text, character);
  } else if (!is_ascii_letter(kind)) {
    escape.end = position + 1;
  }
  return escape;
}

std::size_t skip_reference(std::string_view text, std::size_t position) {
  std::size_t end = position + 1;
  if (byte_at(text, end) == '#') {
    const bool is_hex = is_one_of(byte_at(text, end + 1), "xX");
    end = skip_over(text, end + (is_hex ? 2 : 1), is_hex ? "0123456789abcdefABCDEF" : kDigits);
  } else {
    while (is_ascii_alnum(byte_at(text, end))) ++end;
  }
  return end + (byte_at(text, end) == ';' ? 1 : 0);
}

// Gumbo has the standard's table of names but does not export it, so we parse a tiny page.
std::string decode_reference(std::string_view reference) {
  if (reference.size() < 3) return std::string(reference);
  thread_local std::map<std::string, std::string, std::less<>> known;
  if (const auto found = known.find(reference); found != known.end()) return found->second;
  const std::string page = "x" + std::string(reference);
  GumboOutput* output = gumbo_parse_with_options(&kGumboDefaultOptions, page.data(), page.size());
  std::string text = child_of(child_of(*output->root, 1), 0).v.text.text + 1;
  gumbo_destroy_output(&kGumboDefaultOptions, output);
  if (text.empty()) text = reference;
  constexpr std::size_t kMostKnown = 1000;
  if (known.size() < kMostKnown) known.emplace(reference, text);
  return text;
}

void add_text_with_references(Pieces& pieces, std::string_view file, Range text) {
  file = file.substr(0, text.end);
  for (std::size_t position = text.begin; position < text.end;) {
    const std::size_t ampersand = skip_until(file, position, "&");
    pieces.add_text(file, {position, ampersand});
    if (ampersand == text.end) break;
    position = skip_reference(file, ampersand);
    const Range reference{ampersand, position};
    pieces.add_escape(reference, decode_reference(reference.of(file)));
  }
}

}  // namespace regard
