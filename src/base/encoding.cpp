#include "base/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "base/error.h"

namespace regard {

TextDecoder::TextDecoder(const std::string& encoding) : converter_(nullptr, ucnv_close) {
  open(encoding.empty() ? "UTF-8" : encoding);
}

void TextDecoder::open(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  converter_.reset(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (U_FAILURE(status)) {
    fail<UsageError>("unknown encoding '{}'; try a name such as windows-1252 or utf-16le",
                     encoding);
  }
  encoding_ = encoding;
}

void TextDecoder::decode(std::string_view bytes, bool last, std::string& text) {
  if (!started_) {
    constexpr std::size_t kLongestMark = 4;
    head_ += bytes;
    // No mark holds a line feed, so even the shortest line needs no further bytes.
    if (head_.size() < kLongestMark && !last && !head_.ends_with('\n')) return;
    started_ = true;
    bytes = head_;
    UErrorCode status = U_ZERO_ERROR;
    int length = 0;
    const char* marked = ucnv_detectUnicodeSignature(
        bytes.data(), std::min(bytes.size(), kLongestMark), &length, &status);
    // UTF-7's mark is ordinary ASCII text.
    saw_mark_ = marked != nullptr && std::string_view(marked) != "UTF-7";
    if (saw_mark_) {
      open(marked);
      bytes.remove_prefix(length);
    }
  }
  constexpr std::size_t kPiece = 1 << 16;
  for (; bytes.size() > kPiece; bytes.remove_prefix(kPiece)) {
    convert(bytes.substr(0, kPiece), false, text);
  }
  convert(bytes, last, text);
  head_ = {};
}

void TextDecoder::convert(std::string_view bytes, bool last, std::string& text) {
  constexpr std::size_t kLongestCharacter = 32;  // in bytes: the most that ICU holds back
  std::u16string units(2 * (bytes.size() + kLongestCharacter), 0);
  char16_t* end = units.data();
  const char* source = bytes.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.get(), &end, end + units.size(), &source, source + bytes.size(),
                 nullptr, static_cast<UBool>(last), &status);
  units.resize(end - units.data());

  const std::size_t zero = units.find(u'\0');
  if (zero != std::u16string::npos) units.resize(zero);
  icu::UnicodeString(0, units.data(), units.size()).toUTF8String(text);
  for (const char16_t unit : units) {
    line_ += unit == u'\n' ? 1 : 0;
    column_ = unit == u'\n' ? 1 : column_ + (U16_IS_TRAIL(unit) ? 0 : 1);
  }

  if (zero != std::u16string::npos) {
    fail(
        "line {}, column {}: a zero byte: this is a binary file, or UTF-16 with no byte order "
        "mark (then give --encoding utf-16le)",
        line_, column_);
  }
  if (U_SUCCESS(status)) return;
  std::string invalid(kLongestCharacter, 0);
  auto count = static_cast<std::int8_t>(invalid.size());
  status = U_ZERO_ERROR;
  ucnv_getInvalidChars(converter_.get(), invalid.data(), &count, &status);
  fail(
      "line {}, column {}: byte 0x{:02X} is not valid {}; save the text as UTF-8, or name its "
      "encoding, as in --encoding windows-1252",
      line_, column_, static_cast<unsigned char>(invalid[0]), encoding_);
}

std::string decode_text(std::string_view bytes, const std::string& encoding) {
  std::string text;
  TextDecoder(encoding).decode(bytes, true, text);
  return text;
}

std::string decode_side_file(std::string_view bytes, std::string_view what) {
  try {
    return decode_text(bytes);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    fail("{}: this is not UTF-8 text; save {}", message.substr(0, message.find(':')), what);
  }
}

}  // namespace regard
