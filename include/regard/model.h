// A loaded model, with the threads that run it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "regard/attention.h"
#include "regard/reporter.h"
#include "regard/translation.h"

namespace regard {

class Engine;  // private to the library

enum class Precision { int8, fp32 };
enum class Formality { formal, informal };  // in French, vous or tu

inline constexpr int kWidestBeam = 32;
inline constexpr int kMostAlternatives = 16;

// A Model reads `model`, `adapter`, `draft`, `precision` and `threads`. A Translator reads the
// others.
struct Options {
  // A catalogue name, ORG/REPO, a folder or FILE.json. If it is empty, the model is the adapter's
  // base, or else the one for `from` and `to`.
  std::string model{};
  std::string from{};  // a BCP 47 tag; empty: the model's default, English for T5
  std::string to{};    // empty: the model's default, French for T5
  Precision precision = Precision::int8;
  int beam = 1;
  int threads = 0;                       // 0: every core that the process may use
  bool raw = false;                      // hand each text to the model as it is
  int alternatives = 0;                  // other translations to find for each text
  std::string glossary{};                // the path of a CSV or TSV file of terms
  std::string adapter{};                 // the folder of a LoRA adapter
  std::optional<Formality> formality{};  // an error for a model that cannot choose
  std::vector<std::string> memory{};  // the paths of TMX, PO or TSV files of earlier translations
  std::string prompt{};               // goes before each sentence, in place of the model's own
  // A small model that speeds up single sentences, or "none". If it is empty, one is used only if
  // it is already downloaded. It never changes a translation.
  std::string draft{};
};

// A direction in which a model translates, as BCP 47 tags.
struct Direction {
  std::string from;  // "und" if the model does not say
  std::string to;
  bool has_formality = false;
};

// Any number of threads may use it at once. Copies share one model, and the last to be destroyed
// waits for the work that is still running.
class Model {
 public:
  // Downloads and packs the model on first use.
  explicit Model(const Options& options = {}, Reporter& reporter = Reporter::silent());

  const std::string& name() const;
  ModelShape shape() const;
  int threads() const;
  std::vector<Direction> directions() const;
  // The encoder-decoder heads that word alignment reads, best first. In fp32 the first call
  // takes a moment to find them.
  const std::vector<HeadIndex>& alignment_heads() const;

  // The vocabulary's entries for a pass's `source_ids` and `target_ids`.
  std::vector<std::string> source_tokens(const Pass& pass) const;
  std::vector<std::string> target_tokens(const Pass& pass) const;

  // Both run one of this model's passes again, with the whole target at once under the causal mask.
  // The first keeps every head's weights, and the second shows every step of the arithmetic.
  AttentionWeights attention(const Pass& pass) const;
  void replay(const Pass& pass, AttentionObserver& observer) const;
  // One for each of the pass's `target_ids`, with the `count` likeliest tokens.
  std::vector<Prediction> predictions(const Pass& pass, int count = 5) const;

 private:
  friend class Translator;
  std::shared_ptr<Engine> engine_;
};

}  // namespace regard
