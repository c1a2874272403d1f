// Finds the longest of many phrases at a place in a text, in a time that hardly depends on how
// many.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/unicode.h"

namespace regard {

// Any spaces match each other, and so do apostrophes. A phrase's small letters match either case,
// and its capitals only capitals. A phrase that is there exactly as written wins over such others.
template <class Value>
class PhraseTable {
 public:
  struct Match {
    Range range;                // empty if no phrase stands there
    std::vector<Value> values;  // of the phrases that fit best, in the order they were added
  };

  bool empty() const { return entries_.empty(); }

  void add(std::string_view phrase, Value value) {
    const std::string written = plain(phrase);
    entries_[lower_cased(written)].push_back({written, std::move(value)});
  }

  // A phrase never ends inside a word.
  Match longest_at(std::string_view text, std::size_t position) const {
    Match best{{position, position}, {}};
    std::string key;
    for (CodePoint c = code_point_at(text, position); c; c = code_point_at(text, c.end)) {
      if (c.space()) c.end = after_spaces(text, c.begin);
      key += lower_cased(plain(c.range().of(text)));
      const auto next = entries_.lower_bound(key);
      if (next == entries_.end() || !next->first.starts_with(key)) break;
      if (next->first != key || continues_word(c, code_point_at(text, c.end))) continue;
      const Range range{position, c.end};
      std::vector<Value> values = fitting(next->second, plain(range.of(text)));
      if (!values.empty()) best = {range, std::move(values)};
    }
    return best;
  }

 private:
  struct Entry {
    std::string phrase;
    Value value;
  };

  // Scripts that have no case, such as Chinese, may have no spaces between their words either.
  static bool continues_word(CodePoint last, CodePoint next) {
    return (last.cased() || last.digit()) && next.spaced_alphanumeric();
  }

  static std::string plain(std::string_view text) {
    std::string result;
    for (CodePoint c; (c = code_point_at(text, c.end));) {
      if (c.space()) c.end = after_spaces(text, c.begin);
      result += c.space() ? " " : c.code == U'’' ? "'" : c.range().of(text);
    }
    return result;
  }

  static std::vector<Value> fitting(const std::vector<Entry>& entries, const std::string& found) {
    const bool exact = std::ranges::count(entries, found, &Entry::phrase) > 0;
    std::vector<Value> values;
    for (const Entry& entry : entries) {
      if (exact ? entry.phrase == found : has_its_capitals(found, entry.phrase)) {
        values.push_back(entry.value);
      }
    }
    return values;
  }

  static bool has_its_capitals(std::string_view found, std::string_view phrase) {
    return !any_code_point(
        phrase, [&](CodePoint c) { return c.upper() && !code_point_at(found, c.begin).upper(); });
  }

  std::map<std::string, std::vector<Entry>, std::less<>> entries_;  // by the phrase in lower case
};

}  // namespace regard
