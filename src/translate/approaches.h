// How a sentence is first given to the model, and what is tried next when that goes wrong.
#pragma once

#include <vector>

#include "translate/attempt.h"

namespace regard {

Approach first_approach(const Passage& sentence, const TextContext& context);

// What may cure the draft's flaw, the likeliest first, as changes to the approach that made it.
std::vector<Approach> remedies(const Draft& draft, const Approach& approach,
                               const TextContext& context);

}  // namespace regard
