#pragma once

#include "base/files.h"

namespace regard {

// The cores that this process may use: its affinity, capped by its container's CPU quota.
int available_cores();

// The tightest CPU quota, in whole cores, on the control groups that `membership` lists (the text
// of /proc/self/cgroup) and on their parents under `root`; 0 when there is none.
int cgroup_core_limit(std::string_view membership, const fs::path& root);

}  // namespace regard
