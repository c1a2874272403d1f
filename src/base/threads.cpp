#include "base/threads.h"

#include <utility>

#include "base/error.h"
#include "base/futures.h"

namespace regard {
namespace {

using Clock = std::chrono::steady_clock;

// Set only while this thread runs a job, and is not inside a piece of a loop.
thread_local ThreadPool* current_pool = nullptr;
thread_local std::size_t thread_index = 0;

// Longer than the gap between two matrices of a decoding step, far shorter than a time slice.
constexpr std::chrono::microseconds kSpinTime{100};
// A wait this long for a piece that took the caller far less means that its thread was not running.
constexpr std::chrono::milliseconds kStall{1};
constexpr std::chrono::milliseconds kCrowdedTime{50};

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

template <class Condition>
void ThreadPool::Signal::wait(Condition ready) {
  if (ready()) return;
  const auto deadline = Clock::now() + kSpinTime;
  do {
    for (int spin = 0; spin < 512; ++spin) {
      if (ready()) return;
      relax();
    }
    std::this_thread::yield();  // the thread that is awaited may need this very core
  } while (Clock::now() < deadline);
  std::unique_lock lock(mutex_);
  ++sleepers_;
  changed_.wait(lock, ready);
  --sleepers_;
}

void ThreadPool::Signal::notify() {
  if (sleepers_ == 0) return;
  { const std::lock_guard lock(mutex_); }  // a sleeper is now either waiting or yet to check
  changed_.notify_all();
}

ThreadPool::ThreadPool(int threads) : loops_(threads) {
  jobs_.reserve(threads);
  try {
    for (int i = 0; i < threads; ++i) threads_.emplace_back([this, i] { serve(i); });
  } catch (const std::system_error&) {
    close();  // those that did start must end
    fail("the system cannot start {} threads; raise its limits, or give fewer with --threads",
         threads);
  } catch (...) {
    close();
    throw;
  }
}

ThreadPool::~ThreadPool() { close(); }

void ThreadPool::close() {
  closing_ = true;
  work_.notify();
  threads_.clear();
}

void ThreadPool::post(std::function<void()> job) {
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    ++waiting_jobs_;
  }
  work_.notify();
}

void ThreadPool::run(const std::function<void()>& job) {
  post_and_wait(std::bind_front(&ThreadPool::post, this), job);
}

void ThreadPool::serve(std::size_t index) {
  thread_index = index;
  const auto has_pieces = [](const Loop& loop) { return loop.unclaimed > 0; };
  while (!closing_ || waiting_jobs_ > 0) {
    work_.wait(
        [&] { return std::ranges::any_of(loops_, has_pieces) || waiting_jobs_ > 0 || closing_; });
    if (waiting_jobs_ > 0) take_job();
    // A job comes before the next piece, which the loop's own thread can take instead.
    for (Loop& loop : loops_) {
      while (waiting_jobs_ == 0 && loop.take_piece()) {
      }
    }
  }
}

void ThreadPool::take_job() {
  std::unique_lock lock(mutex_);
  if (jobs_.empty()) return;
  const std::function<void()> job = std::move(jobs_.front());
  jobs_.erase(jobs_.begin());
  --waiting_jobs_;
  lock.unlock();
  ++running_jobs_;
  current_pool = this;
  job();
  current_pool = nullptr;
  --running_jobs_;
}

void ThreadPool::share(std::size_t count, Task task) {
  Loop& loop = loops_[thread_index];
  loop.task = &task;
  loop.count = count;
  loop.unfinished.store(count, std::memory_order_relaxed);
  loop.unclaimed = count;
  work_.notify();
  const auto start = Clock::now();
  current_pool = nullptr;  // so that a nested loop stays on its thread
  while (loop.take_piece()) {
  }
  current_pool = this;
  if (loop.unfinished > 0) {
    const auto idle_from = Clock::now();
    loop.finished.wait([&] { return loop.unfinished == 0; });
    const auto end = Clock::now();
    if (end - idle_from > kStall + (idle_from - start)) loop.crowded_until = end + kCrowdedTime;
  }
  if (loop.failed) {
    loop.failed = false;
    std::rethrow_exception(std::exchange(loop.failure, nullptr));
  }
}

bool ThreadPool::Loop::take_piece() {
  std::size_t left = unclaimed;
  do {
    if (left == 0) return false;
  } while (!unclaimed.compare_exchange_weak(left, left - 1));
  // The loop cannot end before this piece does, so `task` and `count` stay valid.
  if (std::exception_ptr error = failed ? nullptr : error_of([&] { (*task)(count - left); })) {
    if (!failed.exchange(true)) failure = std::move(error);
  }
  if (--unfinished == 0) finished.notify();
  return true;
}

int parallel_width() { return current_pool ? static_cast<int>(current_pool->loops_.size()) : 1; }

std::size_t brief_pieces(std::size_t most) {
  if (most <= 1 || !current_pool) return 1;
  const std::size_t share = (parallel_width() - 1) / current_pool->running_jobs_ + 1;
  if (share == 1 || Clock::now() < current_pool->loops_[thread_index].crowded_until) return 1;
  return std::min(most, share);
}

void parallel_for(std::size_t count, Task task) {
  if (count > 1 && parallel_width() > 1) return current_pool->share(count, task);
  for (std::size_t index = 0; index < count; ++index) task(index);
}

}  // namespace regard
