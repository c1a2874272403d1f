#include "decode/scheduler.h"

namespace regard {
namespace {

// A step reads all of the decoder's weights, whatever its size; this many rows hide that cost.
constexpr int kBatchRows = 42;
// Bounds a batch's key-value cache when its sentences are long.
constexpr int kBatchTokens = 4000;
// With fewer rows than this in each batch, it is better to split each matrix than to open another.
constexpr int kLeastBatchRows = 16;
// Searches join a batch in groups that go through the encoder at once. A group of this size keeps
// its activations in the cache, and does not wait long for room.
constexpr int kGroupTokens = 144;
constexpr int kGroupRows = kBatchRows / 4;
// Between two steps, a batch waits for further tasks only until this much time has passed.
constexpr std::chrono::milliseconds kTaskTime{1};
constexpr int kWidestSearch = 64;

// What would break a whole batch is refused before it can join one.
void check_request(const SearchRequest& request, const Config& config) {
  if (request.beam < 1 || request.beam > kWidestSearch) {
    fail<UsageError>("the beam must be from 1 to {}", kWidestSearch);
  }
  check_tokens(request.source, config, config.encoder);
  if (request.forced) {
    std::vector<int> fed = *request.forced;
    fed.push_back(config.start_token);
    check_tokens(fed, config, config.decoder);
  }
}

}  // namespace

void Scheduler::submit(SearchRequest request, const std::stop_token& stop,
                       Callback<std::vector<Hypothesis>> callback) {
  check_request(request, model_.config());
  const std::size_t length = request.source.size();
  const int rows = expected_rows(request);
  const std::lock_guard lock(mutex_);
  caller_of(stop).searches.emplace(length,
                                   Submission{std::move(request), stop, std::move(callback)});
  waiting_rows_ += rows;
  // A worker that submits, and has no batch, will open one itself.
  const Worker* self = worker_on(std::this_thread::get_id());
  call_worker(self != nullptr && self->load.rows == 0 ? 1 : 0);
}

void Scheduler::post(std::function<void()> task, const std::stop_token& stop) {
  const std::lock_guard lock(mutex_);
  caller_of(stop).tasks.push_back(std::move(task));
  call_worker();
}

void Scheduler::run(const std::function<void()>& task) {
  post_and_wait([this](auto work) { post(std::move(work), std::stop_source().get_token()); }, task);
}

// A worker's whole life. When there is nothing left for it, its thread goes back to the pool. It
// allocates nothing outside tasks and its batch, so a lack of memory fails only their work.
void Scheduler::work() {
  Batch batch(model_);
  std::unique_lock lock(mutex_);
  worker_called_ = false;
  Worker& self = *worker_on({});
  Load& load = self.load;
  self.thread = std::this_thread::get_id();
  // Each action also destroys what it was given, since a caller's objects may take locks.
  const auto unlocked = [&](const auto& action) {
    call_worker();
    lock.unlock();
    error_of(action);
    lock.lock();
    load = batch.load();
  };

  do {
    if (Submissions cancelled = take_cancelled(); !cancelled.empty()) {
      unlocked([&] {
        for (const auto& [length, submission] : std::exchange(cancelled, {})) {
          submission.answer([]() -> std::vector<Hypothesis> { throw Cancelled(); });
        }
      });
    }
    const auto until = std::chrono::steady_clock::now() + kTaskTime;
    while (has_task_for(load)) {
      std::function<void()> task = take_task();
      unlocked([&] { std::exchange(task, nullptr)(); });
      if (std::chrono::steady_clock::now() > until) break;
    }
    for (Submissions group; !(group = take_group(load)).empty();) {
      unlocked([&] { batch.admit(std::move(group)); });
    }
    if (load.rows > 0) unlocked([&] { batch.step(); });
  } while (load.rows > 0 || has_task_for(load) || fills_another_batch());
  self.thread = {};
}

Scheduler::Caller& Scheduler::caller_of(const std::stop_token& stop) {
  const auto found = std::ranges::find(callers_, stop, &Caller::stop);
  return found != callers_.end() ? *found : callers_.emplace_back(Caller{stop});
}

void Scheduler::end_turn(Callers::iterator caller) {
  if (caller->idle()) {
    callers_.erase(caller);
  } else {
    callers_.splice(callers_.end(), callers_, caller);
  }
}

// With no thread's id, it finds a free place.
Scheduler::Worker* Scheduler::worker_on(std::thread::id thread) {
  const auto found = std::ranges::find(workers_, thread, &Worker::thread);
  return found != workers_.end() ? &*found : nullptr;
}

int Scheduler::all_rows() const {
  int rows = waiting_rows_;
  for (const Worker& worker : workers_) rows += worker.load.rows;
  return rows;
}

bool Scheduler::fills_another_batch(int about_to_open) const {
  const auto batches = about_to_open + std::ranges::count_if(workers_, [](const Worker& worker) {
                         return worker.load.rows > 0;
                       });
  return waiting_rows_ > 0 && (batches == 0 || all_rows() >= (batches + 1) * kLeastBatchRows);
}

// The rows that each batch gets if all that are worth opening share the work evenly.
int Scheduler::fair_share() const {
  const int batches =
      std::clamp<int>(all_rows() / kLeastBatchRows, 1, static_cast<int>(workers_.size()));
  return (all_rows() + batches - 1) / batches;
}

// A task would hold up a batch, so a worker that has one leaves tasks to any thread that is free.
bool Scheduler::has_task_for(const Load& load) {
  return std::ranges::any_of(callers_, &Caller::task_is_due) && (load.rows == 0 || !worker_on({}));
}

// Calls one worker at a time: that one calls the next, if it leaves enough work behind.
void Scheduler::call_worker(int about_to_open) {
  if (worker_called_ || !(has_task_for({}) || fills_another_batch(about_to_open))) return;
  pool_.post([this] { work(); });
  worker_called_ = true;
}

std::function<void()> Scheduler::take_task() {
  const auto caller = std::ranges::find_if(callers_, &Caller::task_is_due);
  std::function<void()> task = std::move(caller->tasks.front());
  caller->tasks.pop_front();
  end_turn(caller);
  return task;
}

void Scheduler::take_search(Caller& caller, Submissions& taken) {
  waiting_rows_ -= expected_rows(caller.searches.begin()->second.request);
  taken.insert(caller.searches.extract(caller.searches.begin()));
}

Submissions Scheduler::take_cancelled() {
  Submissions cancelled;
  for (Caller& caller : callers_) {
    while (!caller.searches.empty() && caller.stop.stop_requested()) take_search(caller, cancelled);
  }
  callers_.remove_if(std::mem_fn(&Caller::idle));
  return cancelled;
}

// The next searches, by the callers' turns, if `load` has room for a whole group; else none.
Submissions Scheduler::take_group(Load& load) {
  if (load.rows == 0 && !fills_another_batch()) return {};
  std::size_t count = 0;
  Load grown = load;
  std::size_t tokens = 0;
  bool full = false;
  for (auto caller = callers_.begin(); caller != callers_.end() && !full; ++caller) {
    for (const auto& [length, submission] : caller->searches) {
      tokens += length;
      const int rows = grown.rows - load.rows + expected_rows(submission.request);
      full = count > 0 && (tokens > kGroupTokens || rows > kGroupRows);
      if (full) break;
      grown.add(submission.request, expected_rows(submission.request));
      ++count;
    }
  }
  if (load.rows > 0 &&
      (grown.rows > kBatchRows || grown.tokens > kBatchTokens || load.rows >= fair_share()))
    return {};

  Submissions group;
  for (auto next = callers_.begin(); group.size() < count;) {
    const auto caller = next++;
    if (caller->searches.empty()) continue;
    while (group.size() < count && !caller->searches.empty()) take_search(*caller, group);
    end_turn(caller);
  }
  load = grown;
  return group;
}

void search_all(const Transformer& model, std::span<const SearchRequest> requests,
                const std::function<void(std::size_t, std::vector<Hypothesis>)>& on_searched,
                int threads) {
  std::vector<std::future<void>> done;
  Scheduler scheduler(model, threads);
  const StopOnExit stop;
  // Submitted from a worker, they all wait before any starts, so with one thread they form the same
  // batches every time. Packing relies on that.
  scheduler.run([&] {
    for (std::size_t i = 0; i < requests.size(); ++i) {
      const auto promise = std::make_shared<Promise<void>>();
      done.push_back(promise->future());
      scheduler.submit(requests[i], stop.token(), [&on_searched, i, promise](auto found) {
        promise->answer([&] { on_searched(i, found.get()); });
      });
    }
  });
  for (std::future<void>& one : done) one.get();
}

}  // namespace regard
