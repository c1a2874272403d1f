// Finds the small model that drafts for a large one; decode/drafting.h says how that helps.
#pragma once

#include "prepare/prepared_model.h"
#include "regard/model.h"

namespace regard {

inline constexpr std::string_view kNoDraft = "none";

// The model that the user named, downloaded if need be. A UsageError if it cannot draft for
// `large`.
PreparedModel named_draft_model(const std::string& name, const Description& large, int threads,
                                Reporter& reporter);

// A model of the catalogue that is already on this machine and would save time, if there is one.
std::optional<PreparedModel> automatic_draft_model(const Description& large, int threads);

}  // namespace regard
