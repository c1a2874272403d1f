#include "text/protect/placeholders.h"

#include <re2/re2.h>

#include <algorithm>
#include <string>

#include "base/unicode.h"
#include "text/patterns.h"

namespace regard {
namespace {

// Each pattern is compiled at its first use, and plain prose uses none.
using Pattern = re2::LazyRE2;

// printf's directives. In a known format every % starts one; in prose, "5% of" must not match.
constexpr Pattern kDirective{
    R"(%(?:\d+\$)?(?:#@\w+@|arg\b)|%(?:\d+\$|<)?(?:,[.\d]*[df]|[tT][A-Za-z]\b)|%<[a-z]\b)"
    R"(|%(?:\([^()]*\))?[-+ #'$*.\d]*(?:<PRI\w+>|(?:hh|ll|[hlLqjzt])[diouxXnfFeEgGaAcs]|[a-zA-Z@%])?)"};
constexpr Pattern kPercent{
    R"(%%|%[A-Z][A-Z0-9_]+%|%<\w+>[\d.]*[a-z]?|%(?:\d+\$)?(?:#@\w+@|arg\b))"
    R"(|%(?:\d+\$|<)?(?:,[.\d]*[df]|[tT][A-Za-z])\b|%<[a-z]\b)"  // Java's
    R"(|%(?:\d+\$|\([\w.-]+\))?[-+#0']*(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:(?:hh|ll|[hlLzjt])[diuxXofeg]|L\d+|[A-Za-z@]))"
    R"(|%\d\d?)"};
constexpr Pattern kBraces{R"([$#%]?\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*\})*\})*\})"};
constexpr Pattern kDollar{R"(\$t?\([^()\n\d][^()\n]*\)|\$[A-Za-z_]\w*\$?)"};
constexpr Pattern kMarkup{
    R"(``[^`\n][^\n]{0,200}?``|`[^`\n]+`|<!--[^<>\n]*-->|<(?:https?://|mailto:|[\w.+-]+@)[^<>\s]+>)"
    R"(|</?[A-Za-z0-9][\w:.-]*(?:\s+[\w:@.-]+(?:=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)))*\s*/?>)"
    R"(|\*\|[\w:]+\|\*|<%[^\n]{0,200}?%>|<\?[^\n]{0,200}?\?>)"
    R"(|&(?:[A-Za-z]\w+|#\d+|#[xX][[:xdigit:]]+);|\[\^?\d+\]|\[\[[\w.]+\]\])"};
constexpr Pattern kColonName{R"(:[A-Za-z_]\w+(?:[^\w:]|$))"};
// A call: a name, then arguments that are each one word, number or string.
constexpr Pattern kCall{
    R"((?:\$?[a-z_]\w*|[A-Z]\w*[A-Z_.]\w*)(?:(?:\.|::|->)\w+)*)"
    R"(\((?:(?:[\w.*&$=:/\[\]-]|"[^"\n]*"|'[^'\n]*'|\([^()\n]*\))+(?:, ?)?)*\))"};
constexpr Pattern kWordAndEnding{R"(\pL+\((?i:e?s|ies|ren)\))"};

// A terminal's control sequence, such as a colour (ECMA-48).
constexpr Pattern kTerminalCode{R"(\x1B\[[0-?]*[ -/]*[@-~])"};

constexpr Pattern kAddress{R"(\b(?:[a-z][a-z0-9+]{1,15}://|www\.|mailto:|data:\w+/)[^\s<>"“”«»`]+)"
                           R"(|[\w.+%-]+@[\w-]+(?:\.[\w-]+)+)"};
// These match a whole word, less the punctuation around it.
constexpr Pattern kCode{
    R"((?:~|\.\.?)?/[\w.~$%{*][^\s]*|[A-Za-z]:[\\/]\S*|\S*\\\S+)"      // rooted paths
    R"(|[\w.-]{2,}(?:/[\w.*{}$-]+)*/(?:[\w*{}$-]*\.[A-Za-z][\w.]*)?)"  // relative paths
    R"(|(?:[\w-]+\.)*[\w-]*[\w*]{2}(?:\.[\w-]+)*\.[a-z][a-zA-Z0-9_]+(?:[:/]\S*)?)"  // hosts, files
    R"(|\*?\.[a-z][\w.-]+|[\w-]+:\d{2,5}/\S*|localhost:\d+|\d+(?:\.\d+){3}(?:[:/]\d+)?)"
    R"(|[\w.]*[[:alnum:]]_+[[:alnum:]][\w.]*|__\w+__|[a-z]+[A-Z][a-z]\w*)"  // identifiers
    R"(|[\w.:>-]+\(\)|\w+(?:\.\w+)+\(\S*\)|\w+(?:(?:::|->)\w+)+|[\w.-]+=\S+)"
    R"(|--[a-z][\w-]*(?:=\S+)?|-[a-zA-Z]|[@#][A-Za-z_][\w./-]*|#[[:xdigit:]]{6})"  // flags, handles
    R"(|(?i:ctrl|alt|shift|cmd|meta)(?:[+-]\w+)*(?:\+\w+|-[A-Z])|[a-z]{3,}:[a-z]{3}[\w-]*|\S*\[\S+=\S+\]\S*|0x[[:xdigit:]]+|v\d+(?:\.\d+)+[\w.-]*)"
    R"(|[[:xdigit:]]{8}(?:-[[:xdigit:]]{4,12}){4}|\w*(?:\d+[A-Za-z]+){2}\d\w*)"};  // ids, hashes
constexpr Pattern kEmoticon{R"([:;]-?[()DPp/]+|</?3+|:[a-z0-9_+-]+:)"};

bool matches_whole(const Pattern& pattern, std::string_view text) {
  return RE2::FullMatch(as_piece(text), *pattern);
}

// $1 to $9 may be money, but then they are still right as written.
bool is_numbered_argument(std::string_view text, std::size_t position) {
  static constexpr Pattern kMoney{R"(\$\d(?:[.,]?\d|[-–]\$?\d|[a-zA-Z]| [a-z]+illion))"};
  constexpr std::size_t kReach = 400;
  const std::string_view nearby = text.substr(position - std::min(position, kReach), 2 * kReach);
  return text[position + 1] != '0' && !has_match(nearby, *kMoney);
}

std::size_t placeholder_length(std::string_view text, std::size_t position) {
  const std::string_view rest = text.substr(position);
  if (rest.starts_with('{') || rest.substr(1).starts_with('{')) {
    if (const std::size_t length = match_length(*kBraces, rest)) return length;
  }
  const CodePoint before = code_point_before(text, position);
  const CodePoint next = code_point_at(rest, 1);
  if (!next || next.space()) return 0;
  if (rest[0] == ':') {
    const bool opens = !before || before.space() || before.among(U"([\"'“‘«/#>");
    return opens && match_length(*kColonName, rest) > 0
               ? skip_forward(rest, 1,
                              [](CodePoint c) { return c.alphanumeric() || c.code == '_'; })
               : 0;
  }
  if (rest[0] == '$' && !next.digit()) return match_length(*kDollar, rest);
  if (rest[0] == '$') {
    return !before.upper() && !before.among(U"-−+") && is_numbered_argument(text, position) ? 2 : 0;
  }
  if (rest[0] != '%') return 0;
  const std::size_t length = match_length(*kPercent, rest);
  const bool percentage = before.digit() &&  // "50%off", "5%-10%"
                          (code_point_at(rest, length).letter() || next.code == '-');
  return percentage ? 0 : length;
}

std::size_t markup_length(std::string_view text, std::size_t position) {
  if (const std::size_t length = placeholder_length(text, position)) return length;
  if (text[position] == '\x1B') return match_length(*kTerminalCode, text.substr(position));
  if (text[position] == '\\') {  // an escape, unless it may be the "\new" of a path
    const bool escape = code_point_at(text, position + 1).among(U"nrt") &&
                        !code_point_at(text, position + 2).lower();
    return escape ? 2 : 0;
  }
  const bool opens =
      code_point_at(text, position).among(U"`<&[*") && !code_point_at(text, position + 1).space();
  return opens ? match_length(*kMarkup, text.substr(position)) : 0;
}

std::vector<Range> find_from(std::string_view text, std::string_view openers, auto length_at) {
  std::vector<Range> found;
  for (std::size_t at = text.find_first_of(openers); at != text.npos;) {
    const std::size_t length = length_at(text, at);
    if (length > 0) found.push_back({at, at + length});
    at = text.find_first_of(openers, at + std::max<std::size_t>(length, 1));
  }
  return found;
}

// The call that starts at `begin`, if one does: load(path, "r").
Range call_at(std::string_view text, std::size_t begin, std::size_t word_end) {
  constexpr std::size_t kLongestCall = 200;
  if (Range{begin, word_end}.of(text).find('(') == text.npos) return {};
  const std::string_view rest = text.substr(begin, kLongestCall);
  const std::size_t length = match_length(*kCall, rest);
  return length == match_length(*kWordAndEnding, rest) ? Range{} : Range{begin, begin + length};
}

// Leaves out the sentence's own punctuation, but no bracket that the word opened.
Range without_punctuation(std::string_view text, Range word) {
  const std::string_view chunk = word.of(text);
  const std::size_t begin =
      skip_forward(chunk, 0, [](CodePoint c) { return c.among(U"([\"'“‘«"); });
  std::size_t end =
      skip_back(chunk, chunk.size(), [](CodePoint c) { return c.among(U")]\"'”’».,;:!?…"); });
  if (end <= begin) return {};
  const std::string_view inside = chunk.substr(begin, end - begin);
  auto open = std::ranges::count(inside, '(') - std::ranges::count(inside, ')');
  for (std::size_t at = end; open > 0 && (at = chunk.find(')', at)) != chunk.npos; --open) {
    end = ++at;
  }
  return Range{begin, end}.shifted(word.begin);
}

// Prose words, numbers and abbreviations are told apart from code without a pattern.
bool may_be_code(std::string_view word) {
  if (word.starts_with('-') || (word.size() > 4 && word[word.size() - 2] == '-') ||
      word.find_first_of("/\\_@#=+(>") != word.npos)
    return true;
  int changes = 0;  // between letters and digits
  for (std::size_t i = 1; i < word.size(); ++i) {
    const CodePoint before{static_cast<unsigned char>(word[i - 1])};
    const CodePoint here{static_cast<unsigned char>(word[i])};
    if (here.code >= 0x80 || before.code >= 0x80) continue;
    if (before.lower() && (here.upper() || here.code == ':')) return true;
    if (before.code == '.' && here.lower()) return true;
    changes += static_cast<int>(before.digit() != here.digit());
  }
  return changes >= 4 || word.starts_with("0x") || (word.starts_with('v') && changes > 0);
}

// Whether the word so far is a path or an address that awaits its next step.
bool follows_path(std::string_view text, Range word) {
  constexpr std::size_t kReach = 200;
  const std::string_view start = word.of(text).substr(0, std::min(word.size() - 1, kReach));
  return code_point_before(text, word.end).among(U"/\\=") &&
         start.find_first_of("/\\") != start.npos;
}

Range literal_in_word(std::string_view text, Range chunk) {
  if (std::string_view(":;<").find(text[chunk.begin]) != text.npos &&
      matches_whole(kEmoticon, chunk.of(text))) {
    return chunk;
  }
  Range range = without_punctuation(text, chunk);
  if (!may_be_code(range.of(text))) return {};
  if (const Range call = call_at(text, range.begin, range.end);
      !call.empty() && call.end >= range.end) {
    return call;
  }
  std::string ascii(range.of(text));  // so that \w also matches the é of /home/josé
  for (CodePoint c; (c = code_point_at(range.of(text), c.end));) {
    if (c.code >= 0x80 && c.letter())
      ascii.replace(c.begin, c.range().size(), c.range().size(), 'x');
  }
  if (re2::StringPiece address;
      kAddress->Match(ascii, 0, ascii.size(), RE2::UNANCHORED, &address, 1))
    return without_punctuation(text, range_in(ascii, address).shifted(range.begin));
  if (ascii.ends_with("'s")) ascii.resize(ascii.size() - 2);
  return matches_whole(kCode, ascii) ? Range{0, ascii.size()}.shifted(range.begin) : Range{};
}

}  // namespace

std::vector<Range> find_placeholders(std::string_view text) {
  return find_from(text, "%{$#:", placeholder_length);
}

std::size_t skip_directive(std::string_view text, std::size_t position) {
  return position + match_length(*kDirective, text.substr(position));
}

std::vector<Range> find_literals(std::string_view text, bool unspaced) {
  std::vector<Range> found = find_from(text, "%{$#:`<&[*\\\x1B", markup_length);
  const std::size_t enclosed = found.size();
  std::size_t next = 0;
  for (std::size_t begin = after_spaces(text, 0); begin < text.size();) {
    // A word may hold placeholders, as in https://{host}/a; tags and code spans end it.
    while (next < enclosed && found[next].end <= begin) ++next;
    bool stays = false;
    const auto ends_word = [&](CodePoint c) {
      while (next < enclosed && found[next].end <= c.begin) ++next;
      const bool at_markup =
          next < enclosed && found[next].begin == c.begin && c.among(U"<`\\\x1B");
      // So do the text's own words, unless one is a step of a path: /home/张三.
      stays = c.unspaced_letter() && (stays || !unspaced || follows_path(text, {begin, c.begin}));
      return at_markup || c.space() || c.pictograph() || c.among(U"—\uFFFC") ||
             (c.unspaced() && !stays);
    };
    const std::size_t end = skip_forward(text, begin, [&](CodePoint c) { return !ends_word(c); });
    if (end > begin) {
      if (const Range literal = literal_in_word(text, {begin, end}); !literal.empty()) {
        found.push_back(literal);
      }
      begin = end;
    } else {
      const bool at_markup = next < enclosed && found[next].begin == begin;
      begin = at_markup ? found[next].end : code_point_at(text, begin).end;
    }
  }

  static constexpr Pattern kLicence{R"(CC[ -]BY(?:-(?:SA|NC|ND))*(?: \d\.\d(?: [A-Z]{2,3}\b)?)?)"};
  for (std::size_t at = 0; (at = text.find("CC", at)) != text.npos; ++at) {
    if (const std::size_t size = match_length(*kLicence, text.substr(at)))
      found.push_back({at, at + size});
  }

  std::ranges::sort(found);
  std::vector<Range> merged;
  for (const Range range : found) {
    if (merged.empty() || !merged.back().overlaps(range)) merged.push_back(range);
    merged.back().end = std::max(merged.back().end, range.end);
  }
  return merged;
}

bool stands_for_number(std::string_view literal) {
  static constexpr Pattern kNumeric{
      R"(%arg|%[^A-Za-z(]*(?:\(\w+\)[^A-Za-z]*)?[hlLzjt]*[diufgn]|[$#%]?\{.*(?::[\d.,]*[df]|, *number.*)\})"
      R"(|[$#%:]?[{(]*\s*(?:n|(?i:num\w*|\w*(?:count|number|total|amount)))\s*[})]*s?)"};
  static constexpr Pattern kNoCount{R"(\W*(?i:\w*(?:ac|dis)count)\W*s?)"};
  return literal.find_first_of("%{$#:") == 0 && matches_whole(kNumeric, literal) &&
         !matches_whole(kNoCount, literal);
}

bool keeps_its_order(std::string_view literal) {
  if (literal == "{}" || literal.starts_with("{:") || literal.starts_with("{%")) return true;
  if (literal.starts_with("{{#") || literal.starts_with("{{/")) return true;
  if (literal.starts_with('\x1B')) return true;
  if (literal.starts_with('<')) return literal.ends_with('>');
  if (literal.starts_with("%<"))
    return literal.find('>') == literal.npos;  // Java's "the same again"
  return literal.starts_with('%') && literal.find_first_of("$({<%", 1) == literal.npos &&
         !CodePoint{static_cast<unsigned char>(literal.back())}.digit();
}

bool reads_as_name(std::string_view literal) {
  constexpr std::size_t kLongestName = 20;
  return literal.size() <= kLongestName && code_point_at(literal, 0).letter() &&
         std::ranges::count(literal, '.') <= 1 &&
         !any_code_point(literal, [](CodePoint c) { return !c.letter() && c.code != '.'; });
}

}  // namespace regard
