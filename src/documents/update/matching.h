// Which item of a later version of a sequence is which of the earlier one.
#pragma once

#include <span>
#include <vector>

#include "documents/update/digest.h"

namespace regard {

inline constexpr int kUnmatched = -1;

// For each of `after`, its index in `before`. Equal items are matched even if they moved. The
// others are matched by their places between those, and by likeness.
std::vector<int> match_versions(std::span<const Digest> before, std::span<const Digest> after);

// The same for a table's cells. A person may give one of them the words that another had, and that
// other new ones, so they are matched by their places unless some seem to have moved.
std::vector<int> match_cells(std::span<const Digest> before, std::span<const Digest> after);

// The most matches that keep their order; the others have moved.
std::vector<bool> unmoved(std::span<const int> matches);

}  // namespace regard
