#include "store/json.h"

#include <algorithm>

#include "base/error.h"
#include "store/limits.h"

namespace regard {
namespace {

std::size_t deepest_nesting(std::string_view text) {
  std::size_t deepest = 0;
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '[' || c == '{') deepest = std::max(deepest, ++depth);
    if ((c == ']' || c == '}') && depth > 0) --depth;
  }
  return deepest;
}

}  // namespace

Json parse_json_object(std::string_view text, std::string_view what) {
  limits::check_size(what, text.size(), limits::kDescriptionBytes);
  limits::check_nesting(what, deepest_nesting(text));
  Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) fail("{} is not a valid JSON object", what);
  return json;
}

}  // namespace regard
