// No test here depends on timing: an observer or a callback stages each event from inside a step.
#include "decode/scheduler.h"

#include <gmock/gmock.h>

#include <latch>
#include <set>

#include "base/error.h"
#include "support/random_model.h"

namespace regard {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Found = std::future<std::vector<Hypothesis>>;

// Calls a function with the position of each token that the decoder is fed.
class OnToken final : public AttentionObserver {
 public:
  explicit OnToken(std::function<void(int)> action) : action_(std::move(action)) {}
  void observe(const AttentionEvent& event) override {
    if (event.kind == AttentionKind::cross && event.layer == 0 &&
        event.stage == AttentionStage::weights) {
      action_(event.position);
    }
  }

 private:
  std::function<void(int)> action_;
};

// `before` runs first in the callback.
Found submit(
    Scheduler& scheduler, const SearchRequest& request, const std::stop_token& stop = {},
    const std::function<void()>& before = [] {}) {
  const auto task = std::make_shared<std::packaged_task<std::vector<Hypothesis>(Found)>>(
      [](Found found) { return found.get(); });
  Found found = task->get_future();
  scheduler.submit(request, stop, [task, before](Found outcome) {
    before();
    (*task)(std::move(outcome));
  });
  return found;
}

// Nothing starts until `submit_all` has returned, and everything has ended when this does. An
// error's message is best read only then: ThreadSanitizer cannot see how the standard library
// counts an exception's owners, and reports a race if a worker is the last to let go of it.
void all_together(const Transformer& model, const std::function<void(Scheduler&)>& submit_all) {
  Scheduler scheduler(model, 1);
  scheduler.run([&] { submit_all(scheduler); });
}

class SchedulerTest : public testing::Test {
 protected:
  SearchRequest any_request() {
    return {model_.tokens(random_, 1 + random_() % 9), random_() % 4 == 0 ? 3 : 1};
  }
  SearchRequest of_steps(int steps, AttentionObserver* observer = nullptr) {
    return {model_.tokens(random_, 5), 1, model_.tokens(random_, steps - 1), observer};
  }
  std::vector<float> alone(SearchRequest request) const {
    request.observer = nullptr;
    Scheduler scheduler(model_.int8, 1);
    return scores(submit(scheduler, request));
  }
  static std::vector<float> scores(Found found) { return found.get().front().log_probabilities; }

  fake::RandomModel model_{fake::kT5};
  std::mt19937 random_{11};
};

TEST_F(SchedulerTest, ARequestJoinsARunningBatch) {
  Scheduler scheduler(model_.int8, 1);
  const SearchRequest late = of_steps(4);
  Found late_found;
  int position = 0, late_ended_at = 0;
  OnToken observer([&](int now) {
    position = now;
    if (now == 10) late_found = submit(scheduler, late, {}, [&] { late_ended_at = position; });
  });
  const SearchRequest early = of_steps(30, &observer);
  EXPECT_EQ(scores(submit(scheduler, early)), alone(early));
  EXPECT_EQ(scores(std::move(late_found)), alone(late));
  EXPECT_EQ(late_ended_at, 14);
}

TEST_F(SchedulerTest, CancellingEndsRunningAndWaitingRequestsOfThatCallerOnly) {
  std::stop_source stop;
  std::vector<int> fed;
  OnToken running([&](int position) {
    fed.push_back(position);
    if (position == 2) stop.request_stop();
  });
  OnToken waiting([](int) { ADD_FAILURE() << "a request started after it was cancelled"; });
  const SearchRequest neighbour = of_steps(20);
  Found neighbour_found;
  std::vector<Found> cancelled;
  all_together(model_.int8, [&](Scheduler& scheduler) {
    neighbour_found = submit(scheduler, neighbour);
    cancelled.push_back(submit(scheduler, of_steps(20, &running), stop.get_token()));
    // These fill the batch, so the last ones must wait.
    for (int i = 0; i < 100; ++i) {
      cancelled.push_back(
          submit(scheduler, of_steps(20, i < 50 ? nullptr : &waiting), stop.get_token()));
    }
  });
  for (Found& found : cancelled) EXPECT_THROW(found.get(), Cancelled);
  EXPECT_THAT(fed, ElementsAre(0, 1, 2));
  EXPECT_EQ(scores(std::move(neighbour_found)), alone(neighbour));
}

TEST_F(SchedulerTest, BadRequestsAndThrowingCallersFailAlone) {
  OnToken observer([](int position) {
    if (position == 3) fail("a bad observer");
  });
  const SearchRequest good = of_steps(20);
  Found first, observed, last;
  all_together(model_.int8, [&](Scheduler& scheduler) {
    first = submit(scheduler, good);
    observed = submit(scheduler, of_steps(20, &observer));
    scheduler.submit(of_steps(2), {}, [](Found) { fail("a bad callback"); });
    const std::vector<int> too_long(model_.int8.config().max_positions + 1, 2);
    for (const SearchRequest& bad : std::vector<SearchRequest>{
             {too_long}, {{2}, 1, too_long}, {}, {{50}}, {{2}, 1, {{-1}}}, {{2}, 0}}) {
      EXPECT_THROW(submit(scheduler, bad), Error);
    }
    last = submit(scheduler, good);
  });
  EXPECT_THAT([&] { observed.get(); }, ThrowsMessage<Error>(HasSubstr("a bad observer")));
  EXPECT_EQ(scores(std::move(first)), alone(good));
  EXPECT_EQ(scores(std::move(last)), alone(good));
}

TEST_F(SchedulerTest, OverflowedNumbersFailAlone) {
  constexpr int kDamagedToken = 49;  // tokens() never gives it
  struct Damaged : Fp32Weights {
    using Fp32Weights::Fp32Weights;
    Tensor embedding(const TensorSpec& spec) override {
      std::vector<float> numbers = Fp32Weights::embedding(spec).floats();
      numbers[kDamagedToken * spec.shape[1]] = std::numeric_limits<float>::infinity();
      return Tensor::of(spec.shape, numbers);
    }
  };
  Damaged weights(model_.tensors);
  const Transformer damaged(model_.fp32.config(), weights);
  const SearchRequest good = of_steps(20);
  Found by_itself, neighbour, overflowed;
  all_together(damaged, [&](Scheduler& scheduler) { by_itself = submit(scheduler, good); });
  const std::vector<float> expected = scores(std::move(by_itself));
  all_together(damaged, [&](Scheduler& scheduler) {
    overflowed = submit(scheduler, {{5, kDamagedToken, 6, 7, 8, 9}});
    neighbour = submit(scheduler, good);
  });
  EXPECT_THAT([&] { overflowed.get(); }, ThrowsMessage<Error>(HasSubstr("overflowed")));
  EXPECT_THAT(scores(std::move(neighbour)),
              testing::Pointwise(testing::FloatNear(1e-4F), expected));
}

TEST_F(SchedulerTest, AShortRequestDoesNotWaitBehindAnotherCallersDocument) {
  const std::stop_source document, sentence;
  int prepared = 0, ended = 0, prepared_before = 0, ended_before = 0;
  {
    Scheduler scheduler(model_.int8, 1);
    const auto submit_sentence = [&] {
      submit(scheduler, {{2}, 1, {{3}}}, sentence.get_token(),
             [&] { prepared_before = prepared, ended_before = ended; });
    };
    const auto count = [&, submit_sentence] {
      if (++ended == 1) scheduler.post(submit_sentence, sentence.get_token());
    };
    const auto prepare_part = [&, count] {
      ++prepared;
      for (int i = 0; i < 300; ++i) submit(scheduler, of_steps(8), document.get_token(), count);
    };
    for (int part = 0; part < 3; ++part) scheduler.post(prepare_part, document.get_token());
  }
  EXPECT_EQ(ended, 900);
  EXPECT_EQ(prepared_before, 1);
  EXPECT_THAT(ended_before, testing::AllOf(testing::Gt(0), testing::Le(42)));
}

// A scheduler that gets this wrong never ends.
TEST_F(SchedulerTest, ALongTaskHoldsUpNeitherRunningNorNewSearches) {
  std::latch task_began(1), searches_ended(1);
  const std::stop_source other;
  Scheduler scheduler(model_.int8, 2);
  const auto long_task = [&] {
    task_began.count_down();
    searches_ended.wait();
  };
  OnToken observer([&](int position) {
    if (position == 2) scheduler.post(long_task, other.get_token());
  });
  const SearchRequest running = of_steps(30, &observer), later = of_steps(4);
  EXPECT_EQ(scores(submit(scheduler, running)), alone(running));
  task_began.wait();
  EXPECT_EQ(scores(submit(scheduler, later)), alone(later));
  searches_ended.count_down();
}

TEST_F(SchedulerTest, WithNoFreeThreadABatchStepsBetweenSlowTasks) {
  const std::stop_source other;
  std::vector<int> task_ran_after;
  int position = 0;
  const auto slow_task = [&] {
    task_ran_after.push_back(position);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  };
  Scheduler scheduler(model_.int8, 1);
  OnToken observer([&](int now) {
    position = now;
    for (int i = 0; now == 2 && i < 3; ++i) scheduler.post(slow_task, other.get_token());
  });
  submit(scheduler, of_steps(10, &observer)).get();
  EXPECT_THAT(task_ran_after, ElementsAre(2, 3, 4));
}

// Simulated: the workers need no cores of their own, since they are counted while they stand still.
TEST_F(SchedulerTest, SharesTheRowsOutBetweenAsManyBatchesAsTheyFill) {
  for (const auto& [threads, rows, expected] : {std::tuple{8, 31, 1U},
                                                {2, 400, 2U},
                                                {16, 200, 10U},
                                                {16, 320, 16U},
                                                {16, 1000, 16U},
                                                {64, 1000, 50U},
                                                {64, 1280, 64U},
                                                {64, 4000, 64U}}) {
    std::mutex mutex;
    std::condition_variable changed;
    std::set<std::thread::id> batches;
    // A batch calls back on its own thread, and waits there until all have opened.
    const auto arrive = [&, wanted = expected] {
      std::unique_lock lock(mutex);
      batches.insert(std::this_thread::get_id());
      changed.notify_all();
      changed.wait_for(lock, std::chrono::seconds(20), [&] { return batches.size() >= wanted; });
      if (batches.size() < wanted) fail("only {} batches opened", batches.size());
    };
    std::vector<SearchRequest> requests(rows, of_steps(3));
    search_all(
        model_.int8, requests, [&](auto&&...) { arrive(); }, threads);
    EXPECT_GE(batches.size(), expected);
    EXPECT_LE(batches.size(), static_cast<std::size_t>(std::max(1, rows / 16)));
  }
}

TEST_F(SchedulerTest, ObservedSentencesOfOneBatchAttendOnSeveralThreads) {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  std::list<OnToken> observers;
  std::vector<SearchRequest> requests(8);
  for (SearchRequest& request : requests) {
    request = of_steps(400, &observers.emplace_back([&](int) {
      std::unique_lock lock(mutex);
      threads.insert(std::this_thread::get_id());
      const bool alone = threads.size() == 1;
      lock.unlock();
      if (alone) std::this_thread::sleep_for(std::chrono::milliseconds(1));  // lets another start
    }));
  }
  search_all(
      model_.int8, requests, [](auto&&...) {}, 4);
  EXPECT_GT(threads.size(), 1U);
}

TEST_F(SchedulerTest, SixteenThreadsSubmitAndCancelAndResultsDependOnNoCompany) {
  std::vector<SearchRequest> requests(40);
  std::vector<std::vector<float>> expected(requests.size());
  for (std::size_t i = 0; i < requests.size(); ++i)
    expected[i] = alone(requests[i] = any_request());

  std::atomic<int> submitted = 0, called_back = 0, cancelled = 0;
  {
    Scheduler scheduler(model_.int8, 4);
    const auto call = [&](unsigned seed) {
      std::mt19937 random(seed);
      for (int round = 0; round < 12; ++round) {
        std::stop_source stop;
        std::vector<std::pair<std::size_t, Found>> pending(1 + random() % 12);
        for (auto& [index, found] : pending) {
          index = random() % requests.size();
          found = submit(scheduler, requests[index], stop.get_token(), [&] { ++called_back; });
          ++submitted;
        }
        const std::size_t stop_at = random() % (2 * pending.size());
        for (std::size_t i = 0; i < pending.size(); ++i) {
          if (i == stop_at) stop.request_stop();
          try {
            EXPECT_EQ(scores(std::move(pending[i].second)), expected[pending[i].first]);
          } catch (const Cancelled&) {
            EXPECT_GE(i, stop_at);
            ++cancelled;
          }
        }
      }
    };
    std::vector<std::jthread> callers;
    for (unsigned seed = 0; seed < 16; ++seed) callers.emplace_back(call, seed);
  }
  EXPECT_EQ(called_back, submitted);
  EXPECT_GT(cancelled, 0);
}

}  // namespace
}  // namespace regard
