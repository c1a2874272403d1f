// Translated files that wait to be fetched. They are held in memory only, and not for long.
#pragma once

#include <condition_variable>
#include <map>
#include <thread>

#include "server/parameters.h"

namespace regard {

// Safe to use from any thread.
class Downloads {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Downloads(Clock::duration lifetime = std::chrono::minutes(5));

  // A Refusal if too much is waiting already. Better to learn that before translating.
  void check_room() const;
  // Returns a ticket that cannot be guessed.
  std::string add(Upload file);
  // Each file is given out once.
  std::optional<Upload> take(const std::string& ticket);
  // Whether a file is so new that its client is probably about to fetch it.
  bool has_fresh() const;

 private:
  struct Entry {
    Upload file;
    Clock::time_point added;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::jthread sweeper_;  // last, so that it ends first
};

}  // namespace regard
