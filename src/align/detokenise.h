// Parallel corpora often come tokenised, as in "he said ( twice ) : no .". Models never saw such
// text.
#pragma once

#include "align/words.h"

namespace regard {

// `line` as a person would have typed it, with its white-space-separated words at their new places.
SplitText detokenise(std::string_view line);

}  // namespace regard
