// Reads and checks what comes from a file or a server: names, shapes, JSON and binary fields.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "model/tensors/tensor.h"

namespace regard {

// What the readers accept: far above real checkpoints. docs/models.md lists the same figures.
namespace limits {

constexpr std::size_t kDescriptionBytes = 4 << 20;  // a config, an index, a header or a pickle
constexpr std::size_t kTokenizerBytes = 18 << 20;   // each file
constexpr std::size_t kValueBytes = 24 << 20;       // in JSON weights: such a file in base64
constexpr std::size_t kTokenizerFiles = 8;
constexpr std::size_t kNameBytes = 1024;  // a key in JSON weights or a pickle
constexpr std::size_t kPickleSteps = 1'000'000;
constexpr std::size_t kExpansion = 4;  // of a file by views that must be copied
constexpr std::size_t kNesting = 32;
constexpr std::size_t kTensors = 20'000;
constexpr std::size_t kDimensions = 8;
constexpr std::int64_t kTensorNumbers = std::int64_t{1} << 31;

inline void check_size(std::string_view what, std::uint64_t size, std::size_t limit) {
  if (size > limit) fail("{} is larger than the limit of {} MiB", what, limit >> 20);
}

inline void check_nesting(std::string_view what, std::size_t depth) {
  if (depth > kNesting) fail("{} is nested deeper than the limit of {} levels", what, kNesting);
}

}  // namespace limits

// Short and printable enough for a one-line error.
std::string excerpt(std::string_view text);

// Whether `name` is safe as one step of a path and of a URL.
bool is_plain_name(std::string_view name);

// How many numbers a tensor of this shape holds; an Error past the limits.
std::size_t count_numbers(std::string_view tensor, std::span<const std::int64_t> shape);

// An Error for a name that is taken, or one tensor too many.
void add_tensor(Tensors& tensors, const std::string& name, Tensor tensor);

std::optional<std::string> from_base64(std::string_view text);

using Json = nlohmann::json;

// For small documents, such as a config. `what` names the document in errors.
Json parse_json_object(std::string_view text, std::string_view what,
                       std::size_t most_bytes = limits::kDescriptionBytes);

static_assert(std::endian::native == std::endian::little,
              "checkpoints are used as they are stored");

// These two take a field from the front of a binary file.
inline std::string_view take_bytes(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) fail("it is cut short");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

template <class Field>
Field take_field(std::string_view& bytes) {
  Field field;
  std::memcpy(&field, take_bytes(bytes, sizeof field).data(), sizeof field);
  return field;
}

}  // namespace regard
