#include "formats/catalogues/json_tree.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/ascii.h"
#include "formats/document.h"

namespace regard {
namespace {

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
      for (++at_; byte_at(text_, at_ = skip_until(text_, at_, "\"\\")) == '\\';) at_ += 2;
      ++at_;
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

// The same offsets, with spaces for the comments and for each comma before a closing bracket.
std::string as_strict_json(std::string_view text) {
  std::string strict(text);
  const auto blank = [&](std::size_t begin, std::size_t end) {
    std::replace_if(
        strict.data() + begin, strict.data() + end, [](char c) { return !is_white(c); }, ' ');
    return end;
  };
  std::size_t last = kNowhere;  // the byte before, apart from comments and white space
  for (std::size_t at = 0; (at = skip_over(text, at, kWhiteSpace)) < text.size();) {
    const std::string_view start = text.substr(at, 2);
    if (start == "//") {
      at = blank(at, skip_until(text, at, "\r\n"));
    } else if (start == "/*") {
      const std::size_t close = text.find("*/", at + 2);
      if (close == kNowhere) break;
      at = blank(at, close + 2);
    } else {
      if (is_one_of(start[0], "}]") && byte_at(text, last) == ',') strict[last] = ' ';
      last = at++;
      if (start[0] != '"') continue;
      while (byte_at(text, at = skip_until(text, at, "\"\\")) == '\\') at += 2;
      ++at;
    }
  }
  return strict;
}

// Notes, for each child, the comma after it.
void find_commas(JsonValue& value, std::string_view strict) {
  for (JsonValue& child : value.children) {
    const std::size_t next = skip_over(strict, child.bytes.end, kWhiteSpace);
    child.member_end = byte_at(strict, next) == ',' ? next + 1 : child.bytes.end;
    find_commas(child, strict);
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
  const std::string strict = as_strict_json(text);
  JsonValue root = JsonScanner(strict).value(1);
  check_json(strict);
  find_commas(root, strict);
  return root;
}

std::string plain_json(std::string_view value) {
  if (!value.starts_with('"') || value.find('\\') == kNowhere) return std::string(value);
  return nlohmann::json::parse(value, nullptr, /*allow_exceptions=*/false).dump();
}

}  // namespace regard
