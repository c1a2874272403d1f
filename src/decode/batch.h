// Searches that go through the model together, on one thread. There is no padding: a search leaves
// when it ends, and others may join between any two steps.
#pragma once

#include <list>
#include <map>

#include "base/error.h"
#include "base/futures.h"
#include "decode/search.h"

namespace regard {

struct Submission {
  SearchRequest request;
  std::stop_token stop;
  Callback<std::vector<Hypothesis>> callback;

  // Calls back with what `work` returns or throws. An exception from the callback has nobody to go
  // to, and is dropped.
  void answer(const auto& work) const {
    error_of([&] { callback(outcome_of(work)); });
  }
};

// By the length of their sources, longest first. Moving one between two of these allocates nothing.
using Submissions = std::multimap<std::size_t, Submission, std::greater<>>;

// How many beams a search will have at a typical step.
int expected_rows(const SearchRequest& request);

// How much of a batch some searches take up.
struct Load {
  int rows = 0;    // of each step's matrices: one for each beam
  int tokens = 0;  // in the key-value cache

  void add(const SearchRequest& request, int beams);
};

// A search that fails or is cancelled leaves the others running, and no member function throws.
class Batch {
 public:
  explicit Batch(const Transformer& model) : model_(model) {}

  // Runs the encoder on all of them at once.
  void admit(Submissions group);
  // Adds at least one token to every beam, and answers the searches that have ended.
  void step();

  Load load() const;

 private:
  // It stands between the model and the request's observer, to keep the observer's exception from
  // ending a step that other searches share.
  struct Member final : AttentionObserver {
    explicit Member(Submission given) : submission(std::move(given)) {}
    void observe(const AttentionEvent& event) override;

    Submission submission;
    std::optional<Search> search;
    std::exception_ptr error;
    int first_row = 0;  // of the current step
    int rows = 0;
  };

  void draft();
  void answer_ended();

  const Transformer& model_;
  std::list<Member> members_;
};

}  // namespace regard
