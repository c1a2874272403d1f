// Sample work for measuring a model while it is packed.
#pragma once

#include <functional>

#include "decode/search.h"
#include "model/int8/blobs.h"
#include "prepare/description.h"

namespace regard {

// Random words, the common ones most often, for each target language in turn. Their translations
// visit the same hidden states as real text does, so no text has to be shipped for any language.
std::vector<SearchRequest> calibration_requests(const Description& model, int count);

// Every hidden state that reaches the output head, in an order that threads do not change.
// `on_searched` is called after each request, from one thread at a time.
std::vector<std::vector<float>> final_hidden_states(const Config& config, const Blobs& blobs,
                                                    std::span<const SearchRequest> requests,
                                                    const std::function<void()>& on_searched);

}  // namespace regard
