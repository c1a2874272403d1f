// Decoding must not depend on where the bytes are cut, and valid UTF-8 must come through as it is.
#include <cstdint>
#include <cstdlib>

#include "base/encoding.h"
#include "base/error.h"

namespace {

std::string decoded(std::string_view bytes, std::size_t piece) {
  regard::TextDecoder decoder;
  std::string text;
  try {
    for (; bytes.size() > piece; bytes.remove_prefix(piece)) {
      decoder.decode(bytes.substr(0, piece), false, text);
    }
    decoder.decode(bytes, true, text);
  } catch (const regard::Error&) {
    text += "<fault>";
  }
  return text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::string text = decoded(bytes, size);
  if (decoded(bytes, 1 + size % 7) != text || decoded(" " + text, 64) != " " + text) std::abort();
  return 0;
}
