// Whatever the text is and whatever the model answers, kept parts survive and ranges stay in
// bounds. The first byte picks the languages and a part to keep; what follows a NUL is the model's
// answer.
#include <cstdint>
#include <cstdlib>

#include "support/scripted_model.h"
#include "translate/text_job.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace regard;
  static ScriptedModel french("fr", "door,porte\nopen door,œil\n");
  static ScriptedModel from_chinese("en", {}, "zh"), into_chinese("zh");
  if (size == 0) return 0;
  ScriptedModel& model = data[0] % 4 == 3 ? from_chinese : data[0] % 4 == 2 ? into_chinese : french;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  const std::size_t split = bytes.find('\0');

  Source source{std::string(bytes.substr(0, split))};
  CodePoint kept = code_point_at(source.text, 0);
  while (kept && kept.end <= data[0]) kept = code_point_at(source.text, kept.end);
  if (kept) source.keep.push_back(kept.range());

  const Translation translation = model.translate(source, [&](const PassRequest& request) {
    return split == bytes.npos ? "Le " + request.input : std::string(bytes.substr(split + 1));
  });
  if (translation.kept.size() != source.keep.size() ||
      (kept && translation.kept[0].of(translation.text) != kept.range().of(source.text))) {
    std::abort();
  }
  if (source.text.find("⁇") == bytes.npos && translation.text.find("⁇") != bytes.npos) std::abort();
  for (const Pass& pass : translation.passes) {
    for (const Range token : pass.attention.source) {
      if (!pass.source.contains(token) || token.end > source.text.size()) std::abort();
    }
    for (const Range token : pass.attention.target) {
      if (!pass.translation.contains(token) || token.end > translation.text.size()) std::abort();
    }
  }
  return 0;
}
