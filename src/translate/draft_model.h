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

// A model of the catalogue that is already on this machine and may save time, if there is one. It
// is packed now if need be, and loaded only when a sentence can use it.
std::optional<ModelSource> find_automatic_draft(const Description& large, int threads,
                                                Reporter& reporter);
// Nothing if it proves unfit. Nobody asked for it, so a fault in it is no error.
std::optional<PreparedModel> load_automatic_draft(const ModelSource& source,
                                                  const Description& large, int threads);

}  // namespace regard
