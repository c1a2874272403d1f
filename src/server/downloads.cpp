#include "server/downloads.h"

#include <fmt/ranges.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>

namespace regard {

Downloads::Downloads(Clock::duration lifetime)
    : sweeper_([this, lifetime](const std::stop_token& stop) {
        std::condition_variable_any alarm;
        std::unique_lock lock(mutex_);
        while (!alarm.wait_for(lock, stop, lifetime / 50, [&] { return stop.stop_requested(); })) {
          std::erase_if(entries_, [&](const auto& entry) {
            return Clock::now() - entry.second.added > lifetime;
          });
        }
      }) {}

void Downloads::check_room() const {
  constexpr std::size_t kMostFiles = 1000, kMostBytes = std::size_t{256} << 20;
  const std::lock_guard lock(mutex_);
  std::size_t bytes = 0;
  for (const auto& [ticket, entry] : entries_) bytes += entry.file.content.size();
  if (entries_.size() >= kMostFiles || bytes >= kMostBytes)
    refuse_call(429, "too many translated files have not been fetched; try again later");
}

std::string Downloads::add(Upload file) {
  std::array<unsigned char, 16> random{};
  if (RAND_bytes(random.data(), random.size()) != 1)
    refuse_call(500, "there are no random numbers");
  std::string ticket = fmt::format("{:02x}", fmt::join(random, ""));
  const std::lock_guard lock(mutex_);
  entries_[ticket] = {std::move(file), Clock::now()};
  return ticket;
}

std::optional<Upload> Downloads::take(const std::string& ticket) {
  const std::lock_guard lock(mutex_);
  const auto node = entries_.extract(ticket);
  return node ? std::optional(std::move(node.mapped().file)) : std::nullopt;
}

bool Downloads::has_fresh() const {
  constexpr std::chrono::seconds kFresh{5};
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(
      entries_, [&](const auto& entry) { return Clock::now() - entry.second.added < kFresh; });
}

}  // namespace regard
