// What the readers accept: far above real checkpoints. docs/models.md lists the same figures.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/error.h"

namespace regard::limits {

constexpr std::size_t kDescriptionBytes = 4 << 20;  // a config, an index, a header or a pickle
constexpr std::size_t kTokenizerBytes = 16 << 20;   // each file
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

}  // namespace regard::limits
