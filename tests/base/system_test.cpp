// Built twice: with Linux's forms, and with those of POSIX alone.
#include "base/system.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <thread>

namespace regard {
namespace {

TEST(Cores, FollowTheTightestQuotaOfEitherCgroupVersion) {
  const fs::path root = fs::path(testing::TempDir()) / fmt::format("cgroups-{}", getpid());
  make_folders(root / "a/b");
  make_folders(root / "cpu,cpuacct/c");
  write_file(root / "a/b/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroup_core_limit("0::/a/b\n", root), 0);
  write_file(root / "a/cpu.max", "250000 100000\n");
  EXPECT_EQ(cgroup_core_limit("0::/a/b\n", root), 3);
  write_file(root / "cpu,cpuacct/c/cpu.cfs_period_us", "100000\n");
  write_file(root / "cpu,cpuacct/c/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cgroup_core_limit("5:cpuset:/a\n4:cpu,cpuacct:/c\n", root), 0);
  write_file(root / "cpu,cpuacct/c/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cgroup_core_limit("5:cpuset:/a\n4:cpu,cpuacct:/c\n", root), 1);
  fs::remove_all(root);
}

TEST(Cores, AreSomeOfTheMachines) {
  EXPECT_THAT(available_cores(),
              testing::AllOf(testing::Ge(1), testing::Le(std::thread::hardware_concurrency())));
}

TEST(AtomicFile, ReplacesAFileWholeOrLeavesNothingBehind) {
  const fs::path folder = fs::path(testing::TempDir()) / fmt::format("atomic-{}", getpid());
  make_folders(folder);
  write_file(folder / "a", "old");
  AtomicFile(folder / "a").write("abandoned");
  EXPECT_EQ(MappedFile(folder / "a").bytes(), "old");
  write_file(folder / "a", "new");
  EXPECT_EQ(read_file(folder / "a"), "new");
  EXPECT_EQ(fs::remove_all(folder), 2U);  // the folder and its one file
}

}  // namespace
}  // namespace regard
