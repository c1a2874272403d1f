#include "formats/catalogues/program_values.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/unicode.h"
#include "text/cldr_names.h"
#include "text/patterns.h"

namespace regard {
namespace {

// The last words of keys whose values are usually settings.
constexpr std::string_view kSettingKeys =
    "action align alignment anchor breakpoint calendar charset class classes classname code color "
    "colour command component country currency dir direction encoding endpoint env event ext "
    "extension family file filename font format href icon icons id ids image img key kind lang "
    "language layout link locale logo method mode namespace path pattern placement platform "
    "position provider ref rel role route schema shape size slug src style target template theme "
    "timezone to type typeface uri url variant weight";

bool is_all(std::string_view text, const RE2& pattern) {
  return RE2::FullMatch(as_piece(text), pattern);
}

// Those of ICU, Java, Moment and PHP: runs of one letter each, as in "EEEE, MMMM d" and "g:i A".
bool is_date_pattern(std::string_view value) {
  static const RE2 field(
      "Do|Mo|wo|do|LTS?|Y{2,4}|y{2,4}|M{2,4}|L{2,4}|l{2,4}|D{2,4}|d{2,4}|E{2,4}|e{2,4}|c{3,4}|P{2,"
      "4}"
      "|pp+|HH|hh|kk|mm|ss|S{2,3}|a{2,4}|Z{2,5}|z{2,4}|X{2,3}|x{2,3}|Q{2,4}|ww|WW|jS|T");
  static const RE2 literal(R"('[^']*'|\[[^\]]*\]|\\.)");
  static const RE2 letter("[AaDdEeFGgHhijKkLlMmNnOPpSsUuvWwXYyZz]");
  std::string text(value);
  RE2::GlobalReplace(&text, literal, " ");
  int fields = 0;
  bool has_long_field = false;
  for (const Range range : words_of(text)) {
    std::string_view word = range.of(text);
    // Fields may touch, as in YYYYMMDD, but letters that stand for one each would spell words.
    std::size_t size = 0;
    for (; !word.empty() && (size = match_length(field, word)) > 0; ++fields) {
      has_long_field = has_long_field || (size > 1 && word[0] == word[1]) || word.starts_with("LT");
      word.remove_prefix(size);
    }
    if (word.empty()) continue;
    if (!is_all(word, letter) || (word.size() < range.size() && !is_listed(word, "a A Z z")))
      return false;
    ++fields;
  }
  return has_long_field || (fields > 1 && text.find_first_of("/:,.-") != kNowhere) || fields > 2;
}

bool has_shape_of_code(std::string_view value) {
  static const RE2 shapes(
      R"(true|false|null|undefined|ltr|rtl|(?i:utf-?\d+))"
      R"(|[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?[-_](?:[A-Z]{2}|\d{3}|[A-Z][a-z]{3}))"  // a locale
      R"(|(?:~|\.\.?)?/[\w:{\[*][^\s]*|[#_@$][\w.-]+|\^\S*\$|[a-z]+:\S+)"         // a route, an id
      R"(|[\w.@~-]*(?:/[\w .@()-]+)+\.[a-z]\w{1,4})"                              // a path
      R"(|(?:application|audio|font|image|multipart|text|video)/[a-z\d.+*-]+)"    // a media type
      R"(|(?:Africa|America|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific)/[\w/+-]+)"
      R"(|[a-z]+(?:[A-Z][a-z\d]+)+|\w+(?:_\w+)+)"  // identifiers
      R"(|(?:[a-z]+ )*(?:-?[\d.]+(?:px|r?em|vh|vw|fr) ?)+(?:solid|dashed|dotted|auto)?(?: [#a-z\d]+)?)"
      R"(|(?:rgba?|hsla?|var|calc|url)\(.*\)|(?:[a-z-]+: ?[^:;]+; ?)+)"  // CSS
      R"(|(?:[^,]+, ?)+(?:sans-serif|serif|monospace|cursive|system-ui)|sans-serif|system-ui)");
  return is_all(value, shapes) || is_date_pattern(value);
}

// "copyLink" and "copy_link" are "copy link".
std::string words_in_key(std::string_view key) {
  static const RE2 joint(R"(([a-z\d])([A-Z]))");
  std::string words(key);
  RE2::GlobalReplace(&words, joint, "\\1 \\2");
  return lower_cased(words);
}

// A label's key is usually named after it: "read_only": "read-only", "font": "Font".
bool is_named_after(const std::string& key, std::string_view value) {
  const std::string lower = lower_cased(value);
  const std::vector<Range> words = words_of(lower);
  return std::ranges::any_of(words, [&](Range range) {
    const std::string_view word = range.of(lower);
    constexpr std::size_t kStem = 4;
    if (word.size() >= kStem) return key.find(word.substr(0, kStem)) != kNowhere;
    return (word.size() > 2 || words.size() == 1) && !whole_occurrences(key, word).empty();
  });
}

// "arrow-left", "btn btn-primary": at least half of the names have a hyphen or a digit.
bool is_list_of_names(std::string_view value) {
  static const RE2 names(R"([a-z][\w:/.\[\]-]*[\w\]](?: -?[a-z][\w:/.\[\]-]*[\w\]])*)");
  static const RE2 compound(R"([a-z][-_:]+\w\S*)");
  if (!is_all(value, names)) return false;
  std::ptrdiff_t compounds = 0;
  for (re2::StringPiece rest = as_piece(value); RE2::FindAndConsume(&rest, compound);) ++compounds;
  const std::ptrdiff_t count = std::ranges::count(value, ' ') + 1;
  // Two words, as in "sign-in page", are a class list only if one is the other's start.
  if (count == 2 && compounds == 1) {
    const std::size_t space = value.find(' ');
    return value.substr(space + 1).starts_with(std::string(value.substr(0, space)) + '-');
  }
  return 2 * compounds >= count;
}

}  // namespace

bool is_for_program(std::string_view key, std::string_view value, std::string_view language) {
  constexpr std::size_t kLongestSetting = 300;
  if (value.size() > kLongestSetting) return false;
  if (has_shape_of_code(value)) return true;
  const std::string words = words_in_key(key);
  const std::vector<Range> ranges = words_of(words);
  const std::string_view last = ranges.empty() ? "" : ranges.back().of(words);
  // Codes that are also words. These two are seldom meant as the words.
  if (is_listed(value, "US IT")) return true;
  if (is_named_after(words, value) || is_listed(last, "title label text message description"))
    return false;

  const bool is_setting = is_listed(last, kSettingKeys);
  static const RE2 short_code(R"([A-Z]{2,3}|POST|HEAD|PATCH|DELETE|OPTIONS)");
  static const RE2 one_name(R"([a-z\d][\w./:-]*\w|[A-Z][A-Z\d_]+|(?:[A-Z][a-z\d]+){2,})");
  static const RE2 lower_case_names(R"([a-z][\w:/ -]*)");
  static const RE2 font_name(R"(['"]?\p{Lu}[\w-]*(?:['"]?,? ['"]?[\p{Lu}\d][\w-]*)*['"]?)");
  if (is_all(value, short_code)) {
    const LanguageRules& rules = LanguageRules::of(language);
    const bool is_day_or_month = value.size() == 3 && !translate_name(value, rules, rules).empty();
    return is_setting ||
           !(is_day_or_month || is_listed(value, "YES NO OK ON OFF ALL ANY NEW AND OR ADD"));
  }
  if (is_listed(last, "font family typeface") && is_all(value, font_name)) return true;
  const bool names_classes = is_listed(last, "class classes rel") || words.ends_with("class name");
  if (names_classes && is_all(value, lower_case_names)) return true;
  return (is_setting && is_all(value, one_name)) || is_list_of_names(value);
}

}  // namespace regard
