#include "base/cores.h"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <thread>

namespace regard {
namespace {

int quota_in(const fs::path& group) {
  long quota = 0;
  long period = 0;
  // Version 2 has one file, whose quota may read "max"; version 1 has two, and writes -1.
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<int>((quota + period - 1) / period) : 0;
}

}  // namespace

int cgroup_core_limit(std::string_view membership, const fs::path& root) {
  int limit = 0;
  std::istringstream lines{std::string(membership)};
  std::string id, controllers, path;
  while (getline(lines, id, ':') && getline(lines, controllers, ':') && getline(lines, path)) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      const int quota = quota_in(root / controllers / group);
      if (quota > 0 && (limit == 0 || quota < limit)) limit = quota;
      if (group.empty()) break;
    }
  }
  return limit;
}

int available_cores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  std::ostringstream membership;
  membership << std::ifstream("/proc/self/cgroup").rdbuf();
  const int limit = cgroup_core_limit(membership.str(), "/sys/fs/cgroup");
  return std::max(1, limit > 0 ? std::min(cores, limit) : cores);
}

}  // namespace regard
