#include "translate/draft_model.h"

#include <unistd.h>

#include "base/error.h"
#include "model/families/family.h"
#include "store/cache.h"

namespace regard {
namespace {

bool have_same_pieces(const Tokenizer& one, const Tokenizer& other) {
  for (int id = 0; &one != &other && id < std::min(one.size(), other.size()); ++id) {
    if (one.piece(id) != other.piece(id)) return false;
  }
  return true;
}

bool can_draft(const Description& small, const Description& large) {
  const Config &ours = small.config, &theirs = large.config;
  return ours.encoder.vocabulary == theirs.encoder.vocabulary &&
         ours.decoder.vocabulary == theirs.decoder.vocabulary &&
         ours.start_token == theirs.start_token && ours.end_token == theirs.end_token &&
         have_same_pieces(*small.tokenizers.source, *large.tokenizers.source) &&
         have_same_pieces(*small.tokenizers.target, *large.tokenizers.target);
}

// In proportion to the weights that a step reads.
double step_cost(const Config& config) {
  return 1.0 * config.decoder.layers * config.width *
         (6 * config.width + config.decoder.hidden_width);
}

}  // namespace

PreparedModel named_draft_model(const std::string& name, const Description& large, int threads,
                                Reporter& reporter) {
  PreparedModel model = prepare_int8(find_model(name, {}, reporter), threads, reporter);
  if (!can_draft(model.description, large))
    fail<UsageError>("{} cannot draft for this model, since its vocabulary is another", name);
  return model;
}

std::optional<PreparedModel> automatic_draft_model(const Description& large, int threads) {
  constexpr double kLeastSaving = 3;
  for (const NamedModel& candidate : catalogue()) {
    if (candidate.drafts_for_family != large.config.family->model_type) continue;
    try {
      const std::optional<ModelSource> source = find_downloaded_model(candidate);
      if (!source) continue;
      const Checkpoint files = source->read();
      const Description small(source->name, files.config, files.tokenizer);
      if (step_cost(large.config) < kLeastSaving * step_cost(small.config) ||
          !can_draft(small, large))
        continue;
      // Packing it for one run would cost more than it saves.
      if (is_packed(*source) || ::access(derived_folder().c_str(), W_OK) == 0)
        return prepare_int8(*source, threads, Reporter::silent());
    } catch (const Error&) {
      // Nobody asked for this model, and the translation is the same without it.
    }
  }
  return std::nullopt;
}

}  // namespace regard
