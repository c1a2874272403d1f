// Finds the encoder-decoder heads that align words, best first; align/head_ranking.h says how.
#pragma once

#include "align/alignment.h"
#include "model/transformer.h"
#include "prepare/description.h"

namespace regard {

std::vector<HeadIndex> choose_alignment_heads(const Transformer& model,
                                              const Description& description);

}  // namespace regard
