#include "store/untrusted.h"

#include <openssl/evp.h>

#include <algorithm>

#include "base/ascii.h"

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

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLength = 120;
  std::string shown(text.substr(0, kLength));
  for (char& c : shown) {
    if (c < ' ' || c > '~') c = '?';
  }
  return text.size() > kLength ? shown + "..." : shown;
}

bool is_plain_name(std::string_view name) {
  const auto is_plain = [](char c) { return is_ascii_alnum(c) || is_one_of(c, "._-"); };
  return !name.empty() && name.size() <= 96 && name[0] != '.' &&
         std::ranges::all_of(name, is_plain);
}

std::size_t count_numbers(std::string_view tensor, std::span<const std::int64_t> shape) {
  if (shape.size() > limits::kDimensions) {
    fail("tensor {} has more than {} dimensions", excerpt(tensor), limits::kDimensions);
  }
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) {
    if (extent < 0) fail("tensor {} has a negative dimension", excerpt(tensor));
    if (extent > limits::kTensorNumbers || (count *= extent) > limits::kTensorNumbers) {
      fail("tensor {} has more than {} numbers", excerpt(tensor), limits::kTensorNumbers);
    }
  }
  return count;
}

void add_tensor(Tensors& tensors, const std::string& name, Tensor tensor) {
  if (tensors.size() == limits::kTensors) fail("it has more than {} tensors", limits::kTensors);
  if (!tensors.emplace(name, std::move(tensor)).second) {
    fail("tensor {} is given twice", excerpt(name));
  }
}

Json parse_json_object(std::string_view text, std::string_view what, std::size_t most_bytes) {
  limits::check_size(what, text.size(), most_bytes);
  limits::check_nesting(what, deepest_nesting(text));
  Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) fail("{} is not a valid JSON object", what);
  return json;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()), text.size());
  // OpenSSL decodes each padding mark as a zero byte.
  const int padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
  if (size < padding) return std::nullopt;
  bytes.resize(size - padding);
  return bytes;
}

}  // namespace regard
