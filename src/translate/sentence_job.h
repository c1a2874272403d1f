// Sees one sentence through: a first try, retries for what went wrong, and then its parts, each
// of which is a job of its own. A job never waits for the model: it says what it needs next, so
// that the needs of many are met in one batch.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "text/split/clauses.h"
#include "translate/attempt.h"

namespace regard {

class SentenceJob {
 public:
  // A job for a whole text, whose parts are its sentences.
  static SentenceJob for_text(Passage text, bool align, const TextContext& context);

  // Appends the jobs, this one or those under it, that have a request.
  void find_waiting(std::vector<SentenceJob*>& waiting);
  PassRequest request();
  void receive(std::vector<PassResult> hypotheses);

  // Call it once, when none is waiting.
  Translation finish();

 private:
  Translation best_or_parts(std::vector<Translation> parts);
  SentenceJob(Passage passage, bool align, const TextContext& context);

  // Each of these says whether it has settled the sentence without the model.
  bool take_from_memory();
  bool take_from_cldr();
  bool copy_if_foreign();

  void start();
  bool shield(std::vector<Literal> shields);
  bool retry();
  void settle();
  bool split_into_clauses(std::size_t count, ClauseBreak weakest);
  SentenceJob& add_part(Range range);
  void add_parts(const std::vector<Range>& ranges);

  const TextContext* context_;
  Passage passage_;
  bool align_;

  std::optional<Attempt> attempt_;                         // the one that waits for the model
  std::vector<std::tuple<std::string, int, bool>> tried_;  // inputs, beams and pruning
  std::optional<Draft> best_;
  Strategy best_strategy_;
  std::optional<Warning> copied_because_;
  bool settled_ = false;  // only alternatives are still wanted
  bool may_steer_ = true;
  Origin origin_ = Origin::model;

  std::vector<Range> part_ranges_;
  std::vector<SentenceJob> parts_;
};

}  // namespace regard
