#include "server/translators.h"

#include <algorithm>

#include "base/error.h"
#include "text/language_tag.h"

namespace regard {

Translators::Translators(const Options& options, std::span<const std::string> more_models,
                         Reporter& reporter)
    : plain_{.precision = options.precision,
             .beam = options.beam,
             .threads = options.threads,
             .raw = options.raw},
      first_(options, reporter) {
  const bool has_formality = !error_of([&] { first_.with_style(Formality::informal, 0); });
  directions_.push_back({first_.source_language(), first_.target_language(), has_formality});
  models_.push_back(first_.model());
  translators_.emplace(std::tuple(0, options.formality == Formality::informal, 0), first_);
  offer(first_.model());
  for (const std::string& name : more_models) {
    Options other = plain_;
    other.model = name;
    offer(Model(other, reporter));
  }
  // So that the first request waits for neither the draft model nor the languages' data.
  first_.translate_by_line(std::vector<std::string>{"It is 1 m long."}, WordBreaks::punctuation);
}

// Of two models with the same direction, the earlier serves it.
void Translators::offer(const Model& model) {
  for (const Direction& offered : model.directions()) {
    const auto is_same = [&](const Direction& known) {
      return known.from == offered.from && known.to == offered.to;
    };
    if (std::ranges::any_of(directions_, is_same)) continue;
    directions_.push_back(offered);
    models_.push_back(model);
  }
}

std::optional<std::size_t> Translators::find(const std::string& from, const std::string& to) const {
  const auto fit = [&](const Direction& direction) {
    return direction_fit(from, to, direction.from, direction.to);
  };
  const auto best = std::ranges::max_element(directions_, {}, fit);
  return fit(*best).serves ? std::optional(best - directions_.begin()) : std::nullopt;
}

Translator Translators::get(std::size_t direction, std::optional<Formality> formality,
                            int alternatives) {
  const auto& [from, to, has_formality] = directions_[direction];
  if (formality && !has_formality)
    fail("formality cannot be chosen with this server's model from {} to {}", from, to);
  if (!formality && direction == 0) formality = usual_formality();
  const std::tuple key(direction, formality == Formality::informal, alternatives);
  const std::lock_guard lock(mutex_);
  if (const auto made = translators_.find(key); made != translators_.end()) return made->second;
  Options options = plain_;
  options.from = from;
  options.to = to;
  const Translator base = direction == 0 ? first_ : Translator(models_[direction], options);
  return translators_.emplace(key, base.with_style(formality, alternatives)).first->second;
}

}  // namespace regard
