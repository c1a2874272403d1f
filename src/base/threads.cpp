#include "base/threads.h"

#include <utility>

namespace regard {
namespace {

using Clock = std::chrono::steady_clock;

thread_local ThreadPool* current_pool = nullptr;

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

ThreadPool::ThreadPool(int threads) {
  for (int i = 1; i < threads; ++i) {
    helpers_.emplace_back([this] {
      while (!closing_) {
        work_.wait([this] { return unclaimed_ > 0 || closing_; });
        take_pieces();
      }
    });
  }
}

ThreadPool::~ThreadPool() {
  closing_ = true;
  work_.notify();
  for (std::thread& helper : helpers_) helper.join();
}

ThreadPool::Scope::Scope(ThreadPool* pool) : previous_(std::exchange(current_pool, pool)) {}
ThreadPool::Scope::~Scope() { current_pool = previous_; }

void ThreadPool::run(std::size_t count, Task task) {
  const Scope nested_calls_run_inline(nullptr);
  task_ = &task;
  count_ = count;
  unfinished_.store(count, std::memory_order_relaxed);
  unclaimed_ = count;
  work_.notify();
  const auto start = Clock::now();
  take_pieces();
  if (unfinished_ > 0) {
    const auto idle_from = Clock::now();
    done_.wait([this] { return unfinished_ == 0; });
    const auto end = Clock::now();
    if (end - idle_from > kStall + (idle_from - start)) crowded_until_ = end + kCrowdedTime;
  }
  if (failed_) {
    failed_ = false;
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

void ThreadPool::take_pieces() {
  for (std::size_t left = unclaimed_; left > 0; left = unclaimed_) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    // The job cannot end before this piece does, so task_ and count_ stay valid.
    try {
      if (!failed_) (*task_)(count_ - left);
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
    if (--unfinished_ == 0) done_.notify();
  }
}

int parallel_width() {
  return current_pool ? static_cast<int>(current_pool->helpers_.size()) + 1 : 1;
}

std::size_t brief_pieces(std::size_t most) {
  const std::size_t pieces = std::min<std::size_t>(most, parallel_width());
  return pieces > 1 && Clock::now() >= current_pool->crowded_until_ ? pieces : 1;
}

void parallel_for(std::size_t count, Task task) {
  if (count > 1 && parallel_width() > 1) return current_pool->run(count, task);
  for (std::size_t index = 0; index < count; ++index) task(index);
}

}  // namespace regard
