// What the readers accept: far above real checkpoints. docs/models.md lists the same figures.
#pragma once

#include <cstddef>
#include <cstdint>

namespace regard::limits {

constexpr std::size_t kDescriptionBytes = 4 << 20;  // a config, an index, a header or a pickle
constexpr std::size_t kTokenizerBytes = 64 << 20;   // each file
constexpr std::size_t kNesting = 32;
constexpr std::size_t kTensors = 20'000;
constexpr std::size_t kDimensions = 8;
constexpr std::int64_t kTensorNumbers = std::int64_t{1} << 31;

}  // namespace regard::limits
