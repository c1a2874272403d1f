#include "formats/catalogues/program_values.h"

#include <unicode/ucurr.h>

#include <algorithm>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/splice/escapes.h"
#include "text/language.h"
#include "text/patterns.h"

namespace regard {
namespace {

// The last words of keys whose values are usually settings.
constexpr std::string_view kSettingKeys =
    "align anchor breakpoint charset class classname code color colour component country css "
    "currency "
    "encoding endpoint env ext font format href icon id img kind lang layout locale logo method "
    "namespace path pattern placement ref rel route schema slug src style target timezone type "
    "typeface uri url variant";
// These are, only as a whole key: "link", but not "loginLink".
constexpr std::string_view kWholeSettingKeys =
    "action command dir direction event file image key language link mode position provider role "
    "shape size template theme to weight";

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
  // clang-format off
  static const RE2 shapes(
      R"(true|false|null|undefined|ltr|rtl|(?i:utf-?\d+))"
      R"(|[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?[-_](?:[A-Z]{2}|\d{3}|[A-Z][a-z]{3}))"  // a locale
      R"(|(?:~|\.\.?)?/[\w:{\[*]\S*|[#_@$][\w.-]+|\^\S*\$|[a-z]+:\S+)"           // a route, an id
      R"(|(?:[a-z.@~][\w.-]*)?(?:/[\w.@()-]+(?: [\w()-]+)?)+\.[a-z]\w{1,4})"     // a path
      R"(|//[\w.-]+/\S*|\{\{(?i:ns):\w+\}\}:.*)"                                 // a wiki's page
      R"(|[A-Z]:(?:\\[\w.()-]+(?: [A-Z(][\w.()-]*)*)+\\?)"
      R"(|(?:application|audio|font|image|multipart|text|video)/[a-z\d.+*-]+)"   // a media type
      R"(|(?:Africa|America|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific)/[\w/+-]+)"
      R"(|[a-z]+(?:[A-Z][a-z\d]+)+|\w+(?:_\w+)+)"                                // identifiers
      R"(|(?:-?[\d.]+(?:px|r?em|vh|vw|fr) ?|0 )+(?:solid|dashed|dotted|auto)?(?: [#a-z\d]+)?)"
      R"(|(?:rgba?|hsla?|var|calc|url)\(.*\))"                                   // CSS
      R"(|(?:(?:[a-z]+-[a-z-]+|color|display|margin|padding|width|height): ?[^:;]+; ?)+)"
      R"(|(?:['"]?(?:[A-Z]\w*(?: [A-Z\d]\w*)*|[a-z]*-[a-z-]+)['"]?, ?)+(?:serif|monospace|cursive|sans-serif))"
      R"(|(?:(?:control|ctrl|shift|alt|meta) )+[A-Z\d_]+)"                       // a key, in Java
      R"(|sans-serif|system-ui)");
  // clang-format on
  return is_all(value, shapes) || is_date_pattern(value);
}

// Of a country, a currency or an HTTP request, unless it is a common word too.
bool is_standard_code(std::string_view value) {
  static const RE2 letters("[A-Z]{2,3}");
  if (is_listed(value, "GET PUT POST HEAD PATCH")) return true;
  if (!is_all(value, letters) || is_listed(value, "GO NO OK ON OR UP TO BY ALL TOP TRY"))
    return false;
  return value.size() == 2 ||
         ucurr_getNumericCode(std::u16string(value.begin(), value.end()).c_str()) > 0;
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
  if (is_listed(value, "US IT")) return true;  // seldom meant as the words, whatever their key

  // Rails turns these into the names of methods.
  if (key == "round_mode" || (key == "order" && is_listed(value, "year month day"))) return true;

  // "iconName", "fontFamily" and "icons" are about an icon or a font.
  static const RE2 about(R"((?:^|[^a-z\d])([a-z\d]+)(?:[^a-z\d](?:name|family|list))?[^a-z\d]*$)");
  const std::string words = words_in_key(key);
  std::string subject;
  has_match(words, about, &subject);
  if (subject.ends_with('s') && !is_listed(subject, kSettingKeys))
    subject.resize(subject.size() - (subject == "classes" ? 2 : 1));
  if (!is_listed(subject, kSettingKeys) && !is_listed(words, kWholeSettingKeys)) {
    return !is_named_after(words, value) &&
           !is_listed(subject, "title label text message description") &&
           (is_standard_code(value) || is_list_of_names(value));
  }

  static const RE2 one_name(R"([a-z\d][\w./:-]*\w|[A-Z][A-Z\d]+|(?:[A-Z][a-z\d]+){2,})");
  static const RE2 lower_case_names(R"([a-z][\w:/ -]*)");
  static const RE2 font_name(R"(['"]?\p{Lu}[\w-]*(?:['"]?,? ['"]?[\p{Lu}\d][\w-]*)*['"]?)");
  const std::string lower = lower_cased(value);
  const bool reads_as_phrase = std::ranges::any_of(words_of(lower), [&](Range word) {
    return LanguageRules::of(language).is_small_word(word.of(lower));
  });
  if (is_list_of_names(value) && !is_listed(subject, replace_characters(lower, "-", {" "})))
    return true;
  if (is_named_after(subject, value)) return false;
  if (is_listed(subject, "font typeface") && !is_named_after(words, value) &&
      is_all(value, font_name))
    return !reads_as_phrase;
  if (is_listed(subject, "class classname css rel") && is_all(value, lower_case_names))
    return !reads_as_phrase;
  return is_all(value, one_name);
}

}  // namespace regard
