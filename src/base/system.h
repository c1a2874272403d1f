// All that regard asks of Linux beyond POSIX. Each function also has a plain POSIX form, which any
// other system gets, so a port starts here.
#pragma once

#include <sys/stat.h>

#include "base/files.h"

namespace regard {

// The cores that this process may use: its affinity, capped by its container's CPU quota.
int available_cores();

// The tightest CPU quota, in whole cores, on the control groups that `membership` lists (the text
// of /proc/self/cgroup) and on their parents under `root`; 0 when there is none.
int cgroup_core_limit(std::string_view membership, const fs::path& root);

// Whether this is an Arm processor that has the dot product of bytes.
bool has_arm_dot_product();

// A hint that this mapped memory will be read from end to end.
void advise_whole_reads(void* address, std::size_t size);

// A file that vanishes, even on kill -9, until it is given a name. Not every system or file system
// offers one, and then the result is not open.
FileDescriptor open_unnamed_file(const fs::path& folder, mode_t mode);
bool name_file(const FileDescriptor& unnamed, const fs::path& path);

// POSIX has this field, but macOS has another name for it.
inline timespec modified_at(const struct stat& status) { return status.st_mtim; }

// Whether the path, such as /dev/fd/3, stands for another file in each process.
bool names_descriptor(const fs::path& path);

}  // namespace regard
