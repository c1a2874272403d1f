#include "formats/catalogues/message_format.h"

#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "text/patterns.h"

namespace regard {
namespace {

const RE2& selector_pattern() {
  static const RE2 pattern(R"(\{\s*([^\s{},]+)\s*,\s*(plural|selectordinal|select|choice)\s*,)");
  return pattern;
}

// The size of the whole words with which all the sentences start. It stops before a tag or a #, and
// never inside braces.
std::size_t shared_words(std::span<const std::string> sentences) {
  std::size_t shared = 0;
  int depth = 0;
  for (std::size_t i = 0; i < sentences.front().size(); ++i) {
    const char c = sentences.front()[i];
    const auto differs = [&](const std::string& other) { return byte_at(other, i) != c; };
    if (is_one_of(c, "#<>[]*`") || std::ranges::any_of(sentences, differs)) break;
    depth += (c == '{') - (c == '}');
    if (c == ' ' && depth == 0) shared = i + 1;
  }
  return shared;
}

std::string take_shared_start(std::span<std::string> sentences, std::string_view source) {
  const auto starts_alike = [&](const std::string& text) { return text.starts_with(source); };
  const bool is_unchanged = std::ranges::all_of(sentences, starts_alike);
  std::string start =
      sentences[0].substr(0, is_unchanged ? source.size() : shared_words(sentences));
  for (std::string& sentence : sentences) sentence.erase(0, start.size());
  return start;
}

}  // namespace

MessageFormatText::MessageFormatText(std::string_view text, bool quotes)
    : text_(text), quotes_(quotes), ends_(text.size()) {
  static const RE2 doubled(R"(\pL''\pL)");
  quotes_ = quotes || has_match(text, selector_pattern()) || has_match(text, doubled);
  std::vector<std::size_t> opens;
  for (std::size_t i = 0; i < text.size(); ++i) {
    ends_[i] = i + 1;
    if (text[i] == '{') {
      opens.push_back(i);
    } else if (text[i] == '}' && !opens.empty()) {
      ends_[opens.back()] = i + 1;
      opens.pop_back();
    } else if (const auto end = skip_quoted(i)) {
      for (; i + 1 < *end; ++i) ends_[i + 1] = i + 2;
    }
  }
}

std::optional<std::size_t> MessageFormatText::skip_quoted(std::size_t position) const {
  if (!quotes_ || text_[position] != '\'') return std::nullopt;
  if (byte_at(text_, position + 1) == '\'') return position + 2;
  if (!is_one_of(byte_at(text_, position + 1), "{}#")) return std::nullopt;
  return std::min(skip_until(text_, position + 1, "'") + 1, text_.size());
}

std::optional<Selector> MessageFormatText::selector_at(std::size_t position) const {
  static const RE2 wiki_pattern(R"(\{\{((?i)PLURAL|GENDER):([^|{}]*)\|)");
  if (text_[position] != '{') return std::nullopt;
  const std::string_view text = text_.substr(0, ends_[position]);
  re2::StringPiece rest = as_piece(text.substr(position));
  std::string argument;
  std::string type;
  const bool is_wiki = text.ends_with("}}") && RE2::Consume(&rest, wiki_pattern, &type, &argument);
  if (!is_wiki && !RE2::Consume(&rest, selector_pattern(), &argument, &type)) return std::nullopt;
  type = ascii_lower(type);
  const bool counts = !is_listed(type, "select gender");
  const bool has_bars = is_wiki || type == "choice";
  Selector selector{{position, text.size()}, argument, counts, counts && !has_bars, {}};
  const std::size_t first = text.size() - rest.size();
  if (has_bars) {
    add_branches_between_bars(selector, {first, text.size() - (is_wiki ? 2 : 1)}, is_wiki);
  } else if (!add_braced_branches(selector, first)) {
    return std::nullopt;
  }
  return selector;
}

bool MessageFormatText::add_braced_branches(Selector& selector, std::size_t position) const {
  const std::string_view text = text_.substr(0, selector.bytes.end);
  for (std::size_t at = 0; (at = text.find('{', position)) != kNowhere; position = ends_[at]) {
    if (ends_[at] == at + 1) return false;
    const std::string_view key = without_white_edges(text, {position, at}).of(text);
    selector.branches.push_back({{at + 1, ends_[at] - 1}, is_listed(key, "one =1")});
  }
  return !selector.branches.empty();
}

// Each of Java's starts with its limit. MediaWiki's may start with a count, and of those that do
// not, the first is the singular.
void MessageFormatText::add_branches_between_bars(Selector& selector, Range text,
                                                  bool is_wiki) const {
  static const RE2 limit(R"( *-?[\d.]+ *[#<])");
  static const RE2 count(R"(\d+=)");
  bool has_singular = !is_wiki;
  for (std::size_t at = text.begin, links = 0; at <= text.end; at = skip_braces(at)) {
    links += (text_[at] == '[') - (text_[at] == ']' && links > 0);
    if (at < text.end && (text_[at] != '|' || links > 0)) continue;
    const std::string_view branch = Range{text.begin, at}.of(text_);
    const std::string_view key = branch.substr(0, match_length(is_wiki ? count : limit, branch));
    const bool is_for_one =
        key.empty() ? at < text.end && !std::exchange(has_singular, true) : is_listed(key, "1= 1#");
    selector.branches.push_back({{text.begin + key.size(), at}, is_for_one});
    text.begin = at + 1;
  }
}

std::pair<std::string, std::string> take_shared_ends(std::span<std::string> sentences,
                                                     std::string_view before,
                                                     std::string_view after) {
  std::string start = take_shared_start(sentences, before);
  // The end is the start of the mirror image.
  std::ranges::for_each(sentences, std::ranges::reverse);
  std::string end = take_shared_start(sentences, std::string(after.rbegin(), after.rend()));
  std::ranges::for_each(sentences, std::ranges::reverse);
  std::ranges::reverse(end);
  return {start, end};
}

}  // namespace regard
