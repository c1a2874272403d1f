#include "documents/warning_log.h"

#include <fmt/format.h>

namespace regard {

void WarningLog::add(std::string_view file, std::size_t line, std::span<const Warning> warnings) {
  constexpr std::size_t kMostShown = 10;
  flagged_ += warnings.empty() ? 0 : 1;
  for (const auto& [kind, message] : warnings) {
    if (shown_ == kMostShown) {
      ++unshown_[kind];
      continue;
    }
    ++shown_;
    reporter_.note(fmt::format("{}:{}: warning: {} [{}]", file, line, message, kind));
  }
}

void WarningLog::sum_up() const {
  if (unshown_.empty()) return;
  std::vector<std::string> counts;
  counts.reserve(unshown_.size());
  for (const auto& [kind, count] : unshown_) counts.push_back(fmt::format("{} {}", count, kind));
  reporter_.note(fmt::format("more warnings: {}; --jsonl lists them all", fmt::join(counts, ", ")));
}

}  // namespace regard
