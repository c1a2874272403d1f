// All the numbers of a pass's attention, packed for the explorer. explorer/arithmetic.js reads
// them.
#pragma once

#include "views/sentence.h"

namespace regard {

// A text for each layer of each kind, in the order of kAttentionKinds. They hold no "<".
std::vector<std::string> packed_arithmetic(const Model& model, const Sentence& sentence);

}  // namespace regard
