#include "store/untrusted.h"

#include <algorithm>

#include "base/error.h"
#include "store/limits.h"

namespace regard {

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLength = 120;
  std::string shown(text.substr(0, kLength));
  for (char& c : shown) {
    if (c < ' ' || c > '~') c = '?';
  }
  return text.size() > kLength ? shown + "..." : shown;
}

bool is_plain_name(std::string_view name) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
  return !name.empty() && name.size() <= 96 && !name.starts_with('.') &&
         name.find_first_not_of(kAllowed) == std::string_view::npos;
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

}  // namespace regard
