// Many searches at once, on the threads of parallel_for().
#pragma once

#include <functional>

#include "decode/search.h"

namespace regard {

// Receives a request's index and its hypotheses. Called from any thread, in any order.
using OnSearched = std::function<void(std::size_t, std::vector<Hypothesis>)>;

void search_all(const Transformer& model, std::span<const SearchRequest> requests,
                const OnSearched& on_searched);

}  // namespace regard
