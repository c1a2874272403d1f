// The one queue in front of the model. Any thread may submit a search; the scheduler's workers put
// the waiting searches into batches, and call back as each one ends.
//
// - Work that is given the same stop token belongs to one caller. Callers take turns, so a short
//   request does not wait behind somebody else's document.
// - A caller's longest searches start first, so that the workers end together, on short ones.
// - A worker runs at most one batch, and a new one opens only when there are enough rows for it.
//   No batch takes much more than its share of the rows.
//   Threads with no batch split the matrices of those that run, or sleep.
// - A task goes to a thread that has no batch. Only if there is none does it run between two steps.
#pragma once

#include "base/threads.h"
#include "decode/batch.h"

namespace regard {

// Callbacks and tasks run on the workers. They may submit more work, but must not wait for it. The
// destructor waits for all the work; stop it first if it is no longer wanted.
class Scheduler {
 public:
  Scheduler(const Transformer& model, int threads)
      : model_(model), workers_(threads), pool_(threads) {}

  // Throws for a request that the model cannot take. Otherwise `callback` is called exactly once:
  // with the hypotheses, with the request's own error, or with Cancelled. If even that needs more
  // memory than there is, the callback is destroyed instead; see Promise.
  void submit(SearchRequest request, const std::stop_token& stop,
              Callback<std::vector<Hypothesis>> callback);

  // Runs a brief task that prepares searches, and drops its exception. A caller's tasks start in
  // order, each when none of its searches is waiting, so a long document is prepared only as fast
  // as it is translated. A task runs even if it has been stopped.
  void post(std::function<void()> task, const std::stop_token& stop);

  // Runs a task as a caller of its own, waits for it, and rethrows its exception.
  void run(const std::function<void()>& task);

 private:
  struct Caller {
    std::stop_token stop;
    Submissions searches{};
    std::list<std::function<void()>> tasks{};

    bool idle() const { return searches.empty() && tasks.empty(); }
    bool task_is_due() const { return searches.empty() && !tasks.empty(); }
  };
  using Callers = std::list<Caller>;

  // A thread that is in work(), and the load of its batch. A free place has no thread.
  struct Worker {
    std::thread::id thread;
    Load load;
  };

  void work();

  // These need the lock.
  Caller& caller_of(const std::stop_token& stop);
  void end_turn(Callers::iterator caller);
  Worker* worker_on(std::thread::id thread);
  int all_rows() const;
  int fair_share() const;
  bool fills_another_batch(int about_to_open = 0) const;
  bool has_task_for(const Load& load);
  void call_worker(int about_to_open = 0);
  std::function<void()> take_task();
  void take_search(Caller& caller, Submissions& taken);
  Submissions take_cancelled();
  Submissions take_group(Load& load);

  const Transformer& model_;
  std::mutex mutex_;
  Callers callers_;  // those with waiting work, in the order of their turns
  int waiting_rows_ = 0;
  std::vector<Worker> workers_;  // a place for each thread
  bool worker_called_ = false;   // work() has been posted, and has not begun yet
  ThreadPool pool_;              // last, so that its threads end first
};

// Runs a list of searches on a scheduler of their own, and rethrows the first error. `on_searched`
// receives a request's index and its hypotheses, on any thread and in any order.
void search_all(const Transformer& model, std::span<const SearchRequest> requests,
                const std::function<void(std::size_t, std::vector<Hypothesis>)>& on_searched,
                int threads = parallel_width());

}  // namespace regard
