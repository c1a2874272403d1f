#include "base/system.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <thread>

// The tests define REGARD_POSIX to run the other forms on Linux.
#if defined(__linux__) && !defined(REGARD_POSIX)
#define REGARD_LINUX
#include <sched.h>
#include <sys/auxv.h>
#endif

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

bool names_descriptor(const fs::path& path) {
  return path == "/dev/stdin" || path == "/dev/stderr" || is_inside(path, "/dev/fd") ||
         is_inside(path, "/proc");
}

#if defined(REGARD_LINUX)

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

bool has_arm_dot_product() {
#if defined(__aarch64__)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

void advise_whole_reads(void* address, std::size_t size) {
  ::madvise(address, size, MADV_HUGEPAGE);
}

FileDescriptor open_unnamed_file(const fs::path& folder, mode_t mode) {
  if (::access("/proc/self/fd", X_OK) != 0) return FileDescriptor();
  return FileDescriptor(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
}

bool name_file(const FileDescriptor& unnamed, const fs::path& path) {
  const std::string self = "/proc/self/fd/" + std::to_string(unnamed.get());
  return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

#else

int available_cores() { return std::max(1, static_cast<int>(std::thread::hardware_concurrency())); }

// With no way to ask the processor, what the compiler was told about it decides.
bool has_arm_dot_product() {
#if defined(__ARM_FEATURE_DOTPROD)
  return true;
#else
  return false;
#endif
}

void advise_whole_reads(void* address, std::size_t size) {
  ::posix_madvise(address, size, POSIX_MADV_WILLNEED);
}

FileDescriptor open_unnamed_file(const fs::path& /*folder*/, mode_t /*mode*/) {
  return FileDescriptor();
}

bool name_file(const FileDescriptor& /*unnamed*/, const fs::path& /*path*/) { return false; }

#endif

}  // namespace regard
