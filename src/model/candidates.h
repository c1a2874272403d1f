#pragma once

#include "model/weights.h"

namespace regard {

// Log-softmax, then the answer to `ask`. `logits` belong to `tokens`; `other_mass` is the sum of
// exp(logit - shift) over all other tokens, where `shift` is the largest logit.
std::vector<Candidate> choose_candidates(std::span<const int> tokens, std::span<const float> logits,
                                         float shift, float other_mass, Ask ask);

}  // namespace regard
