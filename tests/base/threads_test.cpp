#include "base/threads.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <latch>

#include "base/error.h"

namespace regard {
namespace {

TEST(Threads, RunEveryPieceOnceWhileOtherJobsDoTheSame) {
  ThreadPool pool(4);
  for (int job = 0; job < 2; ++job) {
    pool.post([] {
      for (int round = 0; round < 3000; ++round) {
        std::vector<int> calls(round % 9);
        parallel_for(calls.size(), [&](std::size_t i) { ++calls[i]; });
        ASSERT_EQ(calls, std::vector<int>(calls.size(), 1));
      }
    });
  }
}

TEST(Threads, AllTakePartAfterSleepingAndNestedCallsStayOnTheirThread) {
  ThreadPool pool(3);
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  std::latch together(3);
  pool.run([&] {
    parallel_for(3, [&](std::size_t) {
      together.arrive_and_wait();
      EXPECT_EQ(parallel_width(), 1);
    });
    EXPECT_EQ(parallel_width(), 3);
  });
}

TEST(Threads, JobsShareTheThreadsThatHaveNone) {
  std::latch started(2), measured(2);
  ThreadPool pool(6);
  for (int job = 0; job < 2; ++job) {
    pool.post([&] {
      started.arrive_and_wait();
      EXPECT_EQ(brief_pieces(100), 3);
      measured.arrive_and_wait();
    });
  }
  measured.wait();
}

TEST(Threads, AJobDoesNotWaitForTheRestOfALoop) {
  ThreadPool pool(2);
  std::latch job_ran(1);
  std::atomic<int> helped = 0, helped_before_job = 0;
  const auto job = [&] {
    helped_before_job = helped.load();
    job_ran.count_down();
  };
  pool.run([&] {
    parallel_for(100, [&, owner = std::this_thread::get_id()](std::size_t) {
      if (std::this_thread::get_id() == owner) return job_ran.wait();
      if (++helped == 1) pool.post(job);
    });
  });
  EXPECT_EQ(helped_before_job, 1);
}

TEST(Errors, GetTheirContextUnlessTheyAreOfASpecialKind) {
  EXPECT_THAT([] { with_context("a.txt", [] { fail("bad"); }); },
              testing::ThrowsMessage<Error>("a.txt: bad"));
  EXPECT_THROW(with_context("a.txt", [] { throw Cancelled(); }), Cancelled);
}

TEST(Threads, PassOnAnErrorAndStillWork) {
  ThreadPool pool(3);
  const auto fail_once = [](std::size_t i) {
    if (i == 20) fail("no");
  };
  EXPECT_THROW(pool.run([&] { parallel_for(50, fail_once); }), Error);
  std::atomic<int> calls = 0;
  pool.run([&] { parallel_for(50, [&](std::size_t) { ++calls; }); });
  EXPECT_EQ(calls, 50);
}

TEST(Threads, SplitARangeWithNoGapOrOverlap) {
  ThreadPool(3).run([] {
    for (std::size_t round = 0; round < 200; ++round) {
      std::vector<int> calls(round % 11);
      split_briefly(calls.size(), round % 5, [&](int first, int last) {
        for (int i = first; i < last; ++i) ++calls[i];
      });
      ASSERT_EQ(calls, std::vector<int>(calls.size(), 1));
    }
  });
}

TEST(Cores, FollowTheAffinity) {
  std::thread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(available_cores(), 1);
  }).join();
}

}  // namespace
}  // namespace regard
