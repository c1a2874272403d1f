#include "formats/catalogues/json_tree.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/ascii.h"
#include "formats/document.h"

namespace regard {
namespace {

// Past the closing quote of the string that opens at `position`; past the text if it has none.
std::size_t skip_string(std::string_view text, std::size_t position) {
  ++position;
  while (byte_at(text, position = skip_until(text, position, "\"\\")) == '\\') position += 2;
  return position + 1;
}

// It runs before the syntax is checked, to refuse deep nesting first, and so must survive any text.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text) : text_(text) {}

  JsonValue value(std::size_t depth) {
    skip(kWhiteSpace);
    JsonValue read{
        .bytes = {at_, at_}, .opener = byte_at(text_, at_), .line = line_, .member_begin = at_};
    if (is_one_of(read.opener, "{[")) {
      check_nesting(depth, line_, "values are");
      for (++at_; skip(" \t\r\n,"), at_ < text_.size() && !is_one_of(text_[at_], "}]");) {
        read.children.push_back(member(read, depth + 1));
        check_part_count(++values_, "values");
      }
      ++at_;
    } else if (read.opener == '"') {
      at_ = skip_string(text_, at_);
    } else {
      at_ = skip_until(text_, at_ + 1, " \t\r\n,]}");
    }
    read.bytes.end = at_ = std::min(at_, text_.size());
    return read;
  }

 private:
  JsonValue member(const JsonValue& parent, std::size_t depth) {
    JsonValue first = value(depth);
    first.key = std::to_string(parent.children.size());
    if (parent.opener == '[') return first;
    skip(" \t\r\n:");
    JsonValue second = value(depth);
    const std::string key = plain_json(first.bytes.of(text_));
    second.key = key.size() < 2 ? key : key.substr(1, key.size() - 2);
    second.member_begin = first.bytes.begin;
    return second;
  }

  void skip(std::string_view bytes) {
    for (; at_ < text_.size() && is_one_of(text_[at_], bytes); ++at_)
      line_ += text_[at_] == '\n' ? 1 : 0;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t values_ = 0;
  int line_ = 1;
};

// The same offsets, with spaces for the comments.
std::string without_comments(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = 0; (at = skip_until(text, at, "/\"")) < text.size();) {
    const std::size_t begin = at++;
    if (text[begin] == '"') {
      at = skip_string(text, begin);
    } else if (is_one_of(byte_at(text, at), "/*")) {
      const std::size_t close =
          text[at] == '/' ? skip_until(text, at, "\r\n") : text.find("*/", at + 1);
      if (close == kNowhere) break;
      at = close + (text[at] == '/' ? 0 : 2);
      std::replace_if(
          plain.data() + begin, plain.data() + at, [](char c) { return !is_white(c); }, ' ');
    }
  }
  return plain;
}

// Shares out what lies between the members, and takes trailing commas out of `plain`.
void find_margins(JsonValue& value, std::string_view text, std::string& plain) {
  std::size_t position = value.bytes.begin + 1;
  for (JsonValue& child : value.children) {
    child.lead = {std::min(position, child.member_begin), child.member_begin};
    const std::size_t next = skip_over(plain, child.bytes.end, kWhiteSpace);
    child.has_comma = byte_at(plain, next) == ',';
    if (child.has_comma && &child == &value.children.back()) plain[next] = ' ';
    position = child.has_comma ? next + 1 : child.bytes.end;
    const Range rest{position, skip_over(plain, position, kBlanks)};
    const bool is_comment =
        is_one_of(byte_at(plain, rest.end), "\r\n") && !without_white_edges(text, rest).empty() &&
        (rest.of(text).find("/*") == kNowhere || rest.of(text).find("*/") != kNowhere);
    child.trail = {position, is_comment ? rest.end : position};
    position = child.trail.end;
    find_margins(child, text, plain);
  }
}

void check_json(std::string_view text) {
  try {
    const auto keep_nothing = [](int, nlohmann::json::parse_event_t, nlohmann::json&) {
      return false;
    };
    if (!nlohmann::json::accept(text)) std::ignore = nlohmann::json::parse(text, keep_nothing);
  } catch (const nlohmann::json::parse_error& error) {
    std::string_view cause = error.what();
    cause.remove_prefix(std::min(cause.find(" - "), cause.size() - 3) + 3);
    fail("line {}: not valid JSON: {}",
         std::max<std::size_t>(find_lines(text.substr(0, error.byte)).size(), 1),
         cause.substr(0, cause.find("; last read")));
  } catch (const nlohmann::json::out_of_range&) {
    fail("not valid JSON: a number is too large");
  }
}

}  // namespace

JsonValue read_json_tree(std::string_view text) {
  std::string plain = without_comments(text);
  JsonValue root = JsonScanner(plain).value(1);
  find_margins(root, text, plain);
  check_json(plain);
  return root;
}

std::string plain_json(std::string_view value) {
  if (!value.starts_with('"') || value.find('\\') == kNowhere) return std::string(value);
  return nlohmann::json::parse(value, nullptr, /*allow_exceptions=*/false).dump();
}

}  // namespace regard
