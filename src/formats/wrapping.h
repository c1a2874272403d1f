// Where a translation's lines end, given where the source's did.
#pragma once

#include <span>
#include <vector>

#include "formats/passage.h"

namespace regard {

struct PlacedBreak {
  Range space;          // the white space that it replaces; empty when the words ran out
  const Break* source;  // null for a line end that the width called for
};

// In order. `translation.atoms` must be sorted. Cue breaks, and line ends between sentences, are
// placed first, by the punctuation and by proportion; the other lines are filled between them.
std::vector<PlacedBreak> place_breaks(std::string_view source, std::span<const Break> breaks,
                                      const Segment& translation, std::size_t line_width);

}  // namespace regard
