// Bytes to UTF-8 text. A byte order mark decides the encoding, else the name given, else UTF-8.
// Nothing is guessed: bytes that do not fit are an Error that starts "line 3, column 7: ".
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/files.h"

struct UConverter;

namespace regard {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// For input that arrives in pieces, which may end in the middle of a character.
class TextDecoder {
 public:
  // An unknown `encoding` is a UsageError.
  explicit TextDecoder(const std::string& encoding = {});

  // Appends to `text`, without the byte order mark. What precedes a fault is appended too.
  void decode(std::string_view bytes, bool last, std::string& text);
  bool saw_byte_order_mark() const { return saw_mark_; }

 private:
  void open(const std::string& encoding);
  void convert(std::string_view bytes, bool last, std::string& text);

  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
  std::string encoding_;
  std::string head_;  // the first bytes, until there are enough to hold a byte order mark
  bool started_ = false;
  bool saw_mark_ = false;
  std::size_t line_ = 1;
  std::size_t column_ = 1;
};

std::string decode_text(std::string_view bytes, const std::string& encoding = {});
// For a file that --encoding does not reach, such as a glossary. An error ends in "save `what`".
std::string decode_side_file(std::string_view bytes, std::string_view what);

}  // namespace regard
