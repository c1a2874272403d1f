#include "translate/draft_model.h"

#include <unistd.h>

#include <algorithm>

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

bool saves_time(const Description& small, const Description& large) {
  constexpr double kLeastSaving = 3;
  return step_cost(large.config) >= kLeastSaving * step_cost(small.config) &&
         can_draft(small, large);
}

}  // namespace

PreparedModel named_draft_model(const std::string& name, const Description& large, int threads,
                                Reporter& reporter) {
  PreparedModel model = with_context(
      "--draft", [&] { return prepare_int8(find_model(name, {}, reporter), threads, reporter); });
  if (!can_draft(model.description, large))
    fail<UsageError>("{} cannot draft for this model, since its vocabulary is another", name);
  return model;
}

std::optional<ModelSource> find_automatic_draft(const Description& large, int threads,
                                                Reporter& reporter) {
  const auto candidate = std::ranges::find(catalogue(), large.config.family->model_type,
                                           &NamedModel::drafts_for_family);
  std::optional<ModelSource> found;
  error_of([&] {
    auto source = candidate == catalogue().end() ? std::nullopt : find_downloaded_model(*candidate);
    // Packing it for one run would cost more than it saves.
    if (source && !is_packed(*source) && ::access(derived_folder().c_str(), W_OK) == 0) {
      const Checkpoint files = source->read();
      if (saves_time({source->name, files.config, files.tokenizer}, large))
        prepare_int8(*source, threads, reporter);
    }
    if (source && is_packed(*source)) found = std::move(source);
  });
  return found;
}

std::optional<PreparedModel> load_automatic_draft(const ModelSource& source,
                                                  const Description& large, int threads) {
  std::optional<PreparedModel> model;
  error_of([&] { model = prepare_int8(source, threads, Reporter::silent()); });
  if (model && !saves_time(model->description, large)) model.reset();
  return model;
}

}  // namespace regard
