#include "formats/catalogues/gettext.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/ascii.h"
#include "base/encoding.h"
#include "base/error.h"
#include "base/unicode.h"
#include "formats/splice/escapes.h"
#include "text/patterns.h"

namespace regard {
namespace {

// Each rule follows the languages that use it.
constexpr auto kPluralFamilies = std::to_array<std::pair<std::string_view, PluralRule>>({
    {"af bg ca da de el en eo es et eu fi gl he hi hu it nb nl nn no pt sq sv sw tr ur",
     {2, "(n != 1)", 0}},
    {"fr oc pt_br pt-br", {2, "(n > 1)", 0}},
    {"id ja km ko lo ms th vi zh", {1, "0", -1}},
    {"ro", {3, "(n==1 ? 0 : (n==0 || (n%100 > 0 && n%100 < 20)) ? 1 : 2)", 0}},
    {"cs sk", {3, "(n==1 ? 0 : (n>=2 && n<=4) ? 1 : 2)", 0}},
    {"pl", {3, "(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2)", 0}},
    {"be bs hr ru sr uk",
     {3, "(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2)", -1}},
    {"lt", {3, "(n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2)", -1}},
    {"lv", {3, "(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2)", -1}},
    {"is mk", {2, "(n%10!=1 || n%100==11)", -1}},
    {"ga", {3, "(n==1 ? 0 : n==2 ? 1 : 2)", 0}},
    {"sl", {4, "(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3)", -1}},
    {"ar",
     {6, "(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5)", 1}},
});

class PoParser {
 public:
  explicit PoParser(std::string_view file) : file_(file) {}

  std::vector<PoEntry> parse() {
    for (const Range line : find_lines(file_)) {
      ++line_;
      const Range bytes = without_white_edges(file_, line);
      if (bytes.empty()) continue;
      if (file_[bytes.begin] == '#') {
        read_comment(bytes);
      } else {
        read_strings({read_keyword(bytes), bytes.end});
      }
    }
    end_entry();
    return std::move(entries_);
  }

 private:
  void end_entry() {
    if (entry_.translations.empty() && (entry_.has_id() || entry_.context)) {
      fail("line {}: this entry has no msgstr", entry_.line);
    }
    if (!only_ascii(entry_.id.text) && error_of([&] { decode_text(entry_.id.text); }))
      fail("line {}: the escapes in this msgid are not UTF-8; convert it with msgconv",
           entry_.line);
    entry_.bytes.end = entry_.translation_bytes.end;
    if (entry_.has_id()) entries_.push_back(std::move(entry_));
    entry_ = {};
    string_ = nullptr;
  }

  void read_comment(Range bytes) {
    const std::string_view comment = bytes.of(file_);
    if (entry_.has_id() || comment.starts_with("#~")) end_entry();
    if (entry_.bytes.empty() && !comment.starts_with("#~")) entry_.bytes = bytes;
    if (comment.starts_with("#|") && entry_.first_token.empty()) {
      entry_.first_token = {bytes.begin, bytes.begin + 2};
    } else if (comment.starts_with("#,")) {
      entry_.flags = bytes;
      for (const char c : comment.substr(1)) entry_.all_flags += c == ',' ? ' ' : c;
    }
  }

  // Returns where the line's strings begin.
  std::size_t read_keyword(Range line) {
    const Range bytes{line.begin, skip_until(file_.substr(0, line.end), line.begin, " \t\"")};
    const std::string_view keyword = bytes.of(file_);
    if (keyword.empty() && string_ != nullptr) return line.begin;
    if (keyword == "msgctxt" || keyword == "msgid") {
      if (entry_.has_id()) end_entry();
      if (entry_.first_token.empty()) entry_.first_token = bytes;
      entry_.line = line_;
      if (entry_.bytes.empty()) entry_.bytes = bytes;
      string_ = keyword == "msgid" ? &entry_.id : &entry_.context.emplace();
    } else if (keyword == "msgid_plural" && entry_.has_id() && entry_.translations.empty()) {
      string_ = &entry_.plural_id.emplace();
    } else if (keyword == expected_keyword()) {
      if (entry_.translations.empty()) entry_.translation_bytes = bytes;
      string_ = &entry_.translations.emplace_back();
    } else {
      fail("line {}: expected {}", line_, expected_keyword());
    }
    if (bytes.end == line.end) fail("line {}: {} has no string", line_, keyword);
    return bytes.end;
  }

  std::string expected_keyword() const {
    if (entry_.plural_id) return fmt::format("msgstr[{}]", entry_.translations.size());
    return entry_.has_id() && entry_.translations.empty() ? "msgstr" : "msgid";
  }

  void read_strings(Range bytes) {
    const std::string_view line = file_.substr(0, bytes.end);
    for (std::size_t at = bytes.begin; (at = skip_over(line, at, kBlanks)) < line.size();) {
      if (line[at] == '#' && !string_->bytes.empty()) break;
      if (line[at] != '"') fail("line {}: expected a string in double quotes", line_);
      if (string_->bytes.empty()) string_->bytes.begin = at;
      for (++at; byte_at(line, at) != '"';) {
        if (at >= line.size()) fail("line {}: the string has no closing quote", line_);
        Unescaped next = read_quoted(line, at);
        // As in C, \xe9 is a byte and not a character.
        if (line.substr(at).starts_with("\\x") && !next.text.empty())
          next.text = static_cast<char>(code_point_at(next.text, 0).code);
        if (next.text.empty()) fail("line {}: the string has an unknown escape", line_);
        string_->text += next.text;
        at = next.end;
      }
      string_->bytes.end = entry_.translation_bytes.end = ++at;
    }
  }

  std::string_view file_;
  int line_ = 0;
  std::vector<PoEntry> entries_;
  PoEntry entry_;
  PoString* string_ = nullptr;  // the one that a line of strings continues
};

}  // namespace

bool PoEntry::is_fuzzy() const { return is_listed("fuzzy", all_flags); }

bool PoEntry::has_translation() const {
  return !is_header() && !std::ranges::all_of(translations, &std::string::empty, &PoString::text);
}

bool PoEntry::lacks_translation() const {
  return !id.text.empty() && !is_listed(id.text, "translator-credits translator_credits") &&
         std::ranges::any_of(translations, &std::string::empty, &PoString::text);
}

std::vector<PoEntry> read_po_entries(std::string_view file) { return PoParser(file).parse(); }

std::string as_template(std::string file, std::string_view source_language) {
  static const RE2 language_field(R"((?mi)^Language: *(\w*))");
  const std::vector<PoEntry> entries = read_po_entries(file);
  std::string language;
  std::size_t translated = 0;
  std::size_t repeated = 0;
  for (const PoEntry& entry : entries) {
    if (entry.is_header()) has_match(entry.translations.front().text, language_field, &language);
    translated += entry.has_translation() ? 1 : 0;
    repeated += entry.has_translation() && entry.translations.front().text == entry.id.text ? 1 : 0;
  }
  const bool is_in_source = primary_language(language) == primary_language(source_language);
  if (repeated == 0 ||
      !(is_in_source ? 2 * repeated >= translated : language.empty() && repeated == translated))
    return file;
  std::string emptied;
  std::size_t position = 0;
  for (const PoEntry& entry : entries) {
    for (const PoString& form :
         entry.is_header() ? std::span<const PoString>() : entry.translations) {
      emptied.append(Range{std::exchange(position, form.bytes.end), form.bytes.begin}.of(file))
          .append("\"\"");
    }
  }
  return emptied.append(file, position);
}

std::optional<PluralRule> plural_rule_of(std::string_view language) {
  for (const std::string& code : {ascii_lower(language), primary_language(language)}) {
    for (const auto& [languages, rule] : kPluralFamilies) {
      if (is_listed(code, languages)) return rule;
    }
  }
  return std::nullopt;
}

}  // namespace regard
