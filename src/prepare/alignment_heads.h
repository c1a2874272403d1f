// Finds the encoder-decoder heads that align words, with no gold data.
#pragma once

#include "align/alignment.h"
#include "model/transformer.h"
#include "prepare/description.h"

namespace regard {

std::vector<HeadIndex> choose_alignment_heads(const Transformer& model,
                                              const Description& description);

}  // namespace regard
