#include "formats/tables/cell.h"

#include "base/ascii.h"
#include "base/unicode.h"
#include "text/patterns.h"

namespace regard {

int column_number(std::string_view letters) {
  constexpr std::size_t kMostLetters = 3;
  int number = 0;
  for (std::size_t i = 0; is_ascii_letter(byte_at(letters, i)); ++i) {
    if (i == kMostLetters) return -1;
    number = number * 26 + (letters[i] | ' ') - 'a' + 1;
  }
  return number - 1;
}

std::string folded(std::string_view text) {
  return lower_cased(without_spaces(text, {0, text.size()}).of(text));
}

bool is_data(std::string_view given) {
  // clang-format off
  static const RE2 shapes(
      R"((?s)=.*|[-+@]\w+\(.*|(?i:true|false|null|nil|nan|n/?a)|#[A-Z/\d]+[!?]?|[{\[]\s*["{\[].*[}\]])"
      R"(|[A-Z]{1,3}|[A-Z]+(?:[-_/.][A-Z]+)+)");  // USD, TS-RED-XL
  static const RE2 shapes_with_digits(
      R"([!-;=?-~]+|(?:[A-Z]{1,4}[\d .,/#-]|[\d .,/#-])+[A-Z]{0,4}|[-+]?[\d.,]+ \pL{1,2})"  // A-1042, SW1A 1AA, 5 kg
      R"(|(?i:\d+(?:st|nd|rd|th|T|Z)?|[-+/.,:' ]|[ap]\.?m\b|at\b|utc|gmt|[ecmpb][ds]t\b)"
      R"(|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?)"
      R"(|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
      R"(|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)+)");
  // clang-format on
  static const RE2 footnoted(R"(\pL\p{Ll}{2,}\(\d\))");
  const std::string_view text = without_spaces(given, {0, given.size()}).of(given);
  return !has_letter(text) || RE2::FullMatch(as_piece(text), shapes) ||
         (text.find_first_of(kDigits) != kNowhere &&
          RE2::FullMatch(as_piece(text), shapes_with_digits) &&
          !RE2::FullMatch(as_piece(text), footnoted));
}

}  // namespace regard
