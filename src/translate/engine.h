// The model at the level of strings: one sentence in, its hypotheses out. No text handling.
#pragma once

#include <mutex>
#include <optional>

#include "decode/scheduler.h"
#include "prepare/prepared_model.h"
#include "regard/model.h"
#include "translate/memory/memory.h"

namespace regard {

struct PassRequest {
  std::string input;  // without the prompt
  int beam = 1;
  bool align = false;                         // record the alignment heads
  std::optional<std::string> target{};        // force this output
  std::vector<NearPair> examples{};           // steer by these
  std::shared_ptr<const StateSpace> space{};  // needed with examples
  bool prune = false;                         // only the best hypothesis is likely to be needed
};

// What goes before the source.
struct Prompts {
  std::vector<int> own;
  std::optional<std::vector<int>> draft{};  // for the draft model, if it is to be used
};

struct PassResult {
  Pass pass;  // its ranges refer to pass.model_input and pass.model_output
  std::vector<float> log_probabilities;  // of each output token, then of the end mark if reached
  bool cut = false;                      // stopped by a length limit, not by the model's choice
};

// Receives a request's hypotheses, best first: at least one, and at most `beam`.
using PassCallback = Callback<std::vector<PassResult>>;

// Safe to use from any thread.
class Engine {
 public:
  Engine(const Options& options, Reporter& reporter);

  // Like Scheduler::submit(), it throws for a request that the model cannot take.
  void submit(const PassRequest& request, const Prompts& prompts, const std::stop_token& stop,
              PassCallback callback);

  // For steering by examples that are like these. Do not call it from a worker.
  StateSpace state_space(std::span<const NearPair> sample, std::span<const int> prompt);

  // In fp32 the first call finds them, on threads of its own, so that other work goes on.
  const std::vector<HeadIndex>& alignment_heads();

  // Null if there is none. The first call may have to load it.
  const PreparedModel* draft_model();

  int threads() const { return threads_; }
  const ModelSource& source() const { return source_; }
  Precision precision() const { return precision_; }
  const Description& description() const { return model_.description; }
  const Transformer& transformer() const { return model_.transformer; }
  Scheduler& scheduler() { return scheduler_; }

 private:
  void check_length(const char* side, std::size_t tokens) const;

  int threads_;
  Precision precision_;
  ModelSource source_;
  PreparedModel model_;
  std::once_flag heads_found_;
  std::optional<ModelSource> automatic_draft_;
  std::once_flag draft_model_loaded_;
  std::optional<PreparedModel> draft_model_;
  Scheduler scheduler_;  // last, so that its work ends while the model is still there
};

}  // namespace regard
