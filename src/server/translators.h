// The translators that a server offers. All models are loaded before it listens, and a request only
// chooses among them, so it can neither name a path nor start a download.
#pragma once

#include <map>
#include <mutex>

#include "regard/translator.h"

namespace regard {

// Safe to use from any thread.
class Translators {
 public:
  // The glossary, memory, prompt and formality of `options` are for its own pair of languages only.
  Translators(const Options& options, std::span<const std::string> more_models, Reporter& reporter);

  // The first is the one that `options` asked for.
  const std::vector<Direction>& directions() const { return directions_; }
  std::optional<Formality> usual_formality() const { return first_.options().formality; }
  // The index of the closest direction, if any fits. An empty `from` fits all.
  std::optional<std::size_t> find(const std::string& from, const std::string& to) const;
  // A formality that the model cannot follow is an Error.
  Translator get(std::size_t direction, std::optional<Formality> formality, int alternatives);

 private:
  void offer(const Model& model);

  Options plain_;  // for the other directions
  std::vector<Direction> directions_;
  std::vector<Model> models_;  // one for each direction
  std::mutex mutex_;
  // By direction, whether it is informal, and number of alternatives. Made on first use.
  std::map<std::tuple<std::size_t, bool, int>, Translator> translators_;
  Translator first_;
};

}  // namespace regard
