// The first line names a zipped format. Each part follows, as a line "=== NAME" and its bytes. What
// a reader accepts must still be readable after a hostile translation.
#include "base/ascii.h"
#include "base/error.h"
#include "formats/format.h"
#include "support/fake_translations.h"
#include "support/word_files.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace regard;
  std::string_view input(reinterpret_cast<const char*>(data), size);
  const Format* format = format_named(input.substr(0, input.find('\n')));
  if (!format || !format->is_binary) return 0;
  std::map<std::string, std::string> parts{{"mimetype", ""}};
  for (std::size_t at = 0; (at = input.find("\n=== ")) != kNowhere;) {
    input.remove_prefix(at + 5);
    const std::string_view part = input.substr(0, input.find("\n=== "));
    const std::string name(part.substr(0, skip_until(part, 0, {"\n\0", 2})));
    if (!name.empty() && !name.ends_with('/'))
      parts[name] = part.substr(std::min(part.size(), name.size() + 1));
  }
  ReadSettings settings;
  if (size % 3 == 0) settings.columns = {"B"};
  std::unique_ptr<Document> document;
  try {
    document = format->read(fake::zipped(parts), {"en", "fr"}, settings);
  } catch (const Error&) {
    return 0;
  }
  fake::Hostile hostile(size);
  std::vector<Translation> translations;
  for (const Source& segment : document->segments()) translations.push_back(hostile(segment));
  format->read(document->write(translations), {"fr", "fr"}, settings);
  return 0;
}
