#include "text/informal.h"

#include "text/unicode.h"

namespace regard {

bool reads_as_print(std::string_view text) {
  const CodePoint first =
      code_point_at(text, skip_forward(text, 0, [](CodePoint c) { return c.punctuation(); }));
  const CodePoint last = code_point_before(
      text, skip_back(text, text.size(), [](CodePoint c) { return c.among(U"\"'”’»)]"); }));
  return !first.lower() && last.among(U".!?:;。！？");
}

TextEdits spell_out(std::string_view text, const LanguageRules& rules) {
  TextEdits edits;
  bool sure = false;
  for (const Range range : words_of(text)) {
    const std::string_view word = range.of(text);
    const bool opens = range.begin == 0 && has_lower(word);
    const std::string_view full = rules.informal.value(opens ? lower_cased(word) : word);
    const CodePoint before = code_point_before(text, range.begin);
    const CodePoint after = code_point_at(text, range.end);
    const bool in_compound = before.among(U"-/.'’") || after.among(U"-/") ||
                             (word.size() == 1 && after && !after.space() && !after.among(U"'’"));
    if (full.empty() || in_compound) continue;
    edits.push_back({range, has_upper(word) ? capitalised(full) : std::string(full)});
    sure = sure || word.size() > 1 || full == upper_cased(word);
  }
  if (!sure && reads_as_print(text)) edits.clear();
  return edits;
}

}  // namespace regard
