// Each text as one pass, with no text handling: for --raw, and for reading a given translation.
#pragma once

#include "translate/rounds.h"

namespace regard {

// A text that is too long for the model comes back as it is, with a warning.
std::vector<Translation> translate_verbatim(std::span<const Source* const> sources,
                                            const Options& options, Engine& engine,
                                            const ProgressCallback& progress);

}  // namespace regard
