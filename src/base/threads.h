// A pool for work as short as a few microseconds, which sleeps when there is none.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace regard {

// Borrows a callable that takes an index.
class Task {
 public:
  template <class Callable>
  Task(const Callable& callable)
      : callable_(&callable), call_([](const void* target, std::size_t index) {
          (*static_cast<const Callable*>(target))(index);
        }) {}

  void operator()(std::size_t index) const { call_(callable_, index); }

 private:
  const void* callable_;
  void (*call_)(const void*, std::size_t);
};

// Pieces go to whichever thread is free, the caller included, so nobody waits for a thread that
// the system has not scheduled: on a busy machine the caller simply does more of the work.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool();

  // While it lives, parallel_for() on this thread uses the pool.
  class Scope {
   public:
    explicit Scope(ThreadPool* pool);
    Scope(const Scope&) = delete;
    ~Scope();

   private:
    ThreadPool* previous_;
  };

 private:
  friend int parallel_width();
  friend void parallel_for(std::size_t count, Task task);
  friend std::size_t brief_pieces(std::size_t most);

  // A condition that is first spun on, then slept on.
  class Signal {
   public:
    template <class Condition>
    void wait(Condition ready);
    void notify();

   private:
    std::atomic<int> sleepers_ = 0;
    std::mutex mutex_;
    std::condition_variable changed_;
  };

  void run(std::size_t count, Task task);
  void take_pieces();

  alignas(64) std::atomic<std::size_t> unclaimed_ = 0;
  const Task* task_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<bool> closing_ = false;
  alignas(64) std::atomic<std::size_t> unfinished_ = 0;
  alignas(64) std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  std::chrono::steady_clock::time_point crowded_until_;
  Signal work_;
  Signal done_;
  std::vector<std::thread> helpers_;
};

// How many threads parallel_for() would use here: 1 with no pool, or inside another parallel_for.
int parallel_width();

// Calls task(0) ... task(count - 1), and rethrows the first exception.
void parallel_for(std::size_t count, Task task);

// Into how many pieces to split microseconds of work. One, for a while after a thread has lost its
// core to another process in mid-piece: waiting out a time slice costs more than splitting gains.
std::size_t brief_pieces(std::size_t most);

// Calls task(first, last) on at most `most_pieces` even parts of [0, count).
template <class RangeTask>
void split_briefly(std::size_t count, std::size_t most_pieces, const RangeTask& task) {
  const std::size_t pieces = brief_pieces(std::min(count, most_pieces));
  parallel_for(pieces, [&](std::size_t piece) {
    task(static_cast<int>(piece * count / pieces), static_cast<int>((piece + 1) * count / pieces));
  });
}

}  // namespace regard
