// Each input is read as each of the formats that catalogues.cpp and packages.cpp do not take.
// What a reader accepts must come back unchanged through the
// splicer, and must still be readable after a hostile translation.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "base/ascii.h"
#include "base/encoding.h"
#include "base/error.h"
#include "formats/format.h"
#include "support/fake_translations.h"
#include "support/word_files.h"

namespace {

void check_format(const std::string& format, const std::string& file, bool has_fields_to_update) {
  std::string same;
  try {
    same = regard::fake::spliced(format, file, regard::fake::unchanged);
  } catch (const regard::Error&) {
    return;
  }
  if (same != file && !has_fields_to_update) {
    std::fprintf(stderr, "changed as %s:\n%s\n", format.c_str(), same.c_str());
    std::abort();
  }
  regard::format_named(format)->read(
      regard::fake::spliced(format, file, regard::fake::Hostile(file.size())), {"en", "fr"});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string text;
  try {
    text = regard::decode_text({reinterpret_cast<const char*>(data), size});
  } catch (const regard::Error&) {
    return 0;
  }
  const std::string lower = regard::ascii_lower(text);
  const auto has = [&](const char* word) { return lower.find(word) != regard::kNowhere; };
  const bool has_fields = has("lang") || has("charset") || has("encoding") || has("locale") ||
                          has("<h") || has("<!doctype");
  const bool has_ordinal = has("st") || has("nd") || has("rd") || has("th");
  for (const std::string format :
       {"lines", "text", "markdown", "mdx", "html", "srt", "vtt", "po", "json"}) {
    check_format(format, text, has_fields || format == "po" || (format == "json" && has_ordinal));
  }
  if (has("<w:p"))
    check_format("docx", regard::fake::word_file(text), has_fields || has("binding"));
  return 0;
}
