// Text in, translation and alignment out.
#pragma once

#include <functional>
#include <future>
#include <span>
#include <stop_token>
#include <string_view>

#include "regard/model.h"

namespace regard {

// A model with one choice of languages, beam, glossary and so on. It is cheap to make from a loaded
// model. Any number of threads may use it at once, and all calls on a model share its batches.
class Translator {
 public:
  // Loads a model of its own.
  explicit Translator(const Options& options = {}, Reporter& reporter = Reporter::silent());
  Translator(Model model, const Options& options);

  // The same translator, with these pairs in its memory before those that it has.
  Translator with_memory(std::vector<TextPair> pairs) const;
  // The same translator with another form of address and number of alternatives. Its glossary and
  // its memory are not read again.
  Translator with_style(std::optional<Formality> formality, int alternatives) const;

  Translation translate(std::string_view text) const;
  // Many texts at once are several times faster than one by one, and give the same results.
  // `progress` receives the share of the work that is done, from 0 to 1, on the calling thread.
  std::vector<Translation> translate(std::span<const Source> sources,
                                     const std::function<void(double)>& progress = {}) const;

  // The same, but each line of a text is translated on its own, as on the command line. The
  // functions above take a long line that stops in mid-sentence for wrapped prose.
  std::vector<Translation> translate_by_line(std::span<const std::string> texts,
                                             std::optional<WordBreaks> align = {},
                                             const std::stop_token& stop = {}) const;

  // Returns at once, with a future for each source. A text that fails throws from its own future
  // only; after a stop, those that are unfinished throw Cancelled. Calls with the same stop token
  // are one caller, and callers take turns. In fp32 alone, the first call that needs alignment
  // waits for Model::alignment_heads().
  std::vector<std::future<Translation>> submit(std::vector<Source> sources,
                                               std::stop_token stop = {}) const;

  const Model& model() const { return model_; }
  const Options& options() const;
  const std::string& source_language() const;
  const std::string& target_language() const;
  // Differs whenever a translation might: with the version, the model's files or an option.
  std::string fingerprint() const;

 private:
  struct State;
  Translator(const Options& options, std::string glossary, Reporter& reporter);

  Model model_;
  std::shared_ptr<State> state_;
};

}  // namespace regard
