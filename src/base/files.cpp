#include "base/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <random>

#include "base/system.h"

namespace regard {
namespace {

// A file that is for one group only must not be opened to another by where it is created.
void keep_to_group(int descriptor, const Access& access) {
  struct stat status {};
  if (!access.group || ::fstat(descriptor, &status) != 0) return;
  const mode_t beyond_others = status.st_mode & S_IRWXG & ~(static_cast<mode_t>(access.mode) << 3);
  if (beyond_others != 0 && status.st_gid != *access.group &&
      ::fchown(descriptor, -1, *access.group) != 0) {
    ::fchmod(descriptor, status.st_mode & 07777 & ~beyond_others);
  }
}

}  // namespace

void fail_on_file(std::string_view action, const fs::path& path) {
  const int cause = errno;
  const auto message = fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(cause));
  if (cause == ENOSPC || cause == EDQUOT)
    fail<FatalError>("{}; free some space and run again", message);
  throw Error(message);
}

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) ::close(number_);
}

FileDescriptor open_for_reading(const fs::path& path) {
  FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail_on_file("read", path);
  return file;
}

std::string read_file(const fs::path& path) {
  const FileDescriptor file = open_for_reading(path);
  std::string content;
  std::array<char, 1 << 16> block;
  while (const ssize_t count = ::read(file.get(), block.data(), block.size())) {
    if (count > 0) content.append(block.data(), count);
    if (count < 0 && errno != EINTR) fail_on_file("read", path);
  }
  return content;
}

void write_all(int descriptor, std::string_view bytes, const fs::path& path) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) bytes.remove_prefix(count);
    if (count < 0 && errno != EINTR && errno != EAGAIN) fail_on_file("write", path);
    // The caller may have handed us a pipe that does not block.
    if (pollfd room{descriptor, POLLOUT, 0}; count < 0) ::poll(&room, 1, -1);
  }
}

void make_folders(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  errno = error.value();
  if (error) fail_on_file("create the folder", folder);
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string stamp_of(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return "";
  return fmt::format("{} {}.{} {}", status.st_size, modified_at(status).tv_sec,
                     modified_at(status).tv_nsec, status.st_ino);
}

void Access::narrow_to(const Access& other) {
  mode &= other.mode;
  const bool is_for_all = (mode & fs::perms::others_read) != fs::perms::none;
  if (group && other.group && group != other.group && !is_for_all) mode &= ~fs::perms::group_all;
  if (other.group) group = other.group;
}

Access access_of(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) fail_on_file("read", path);
  return {static_cast<fs::perms>((status.st_mode & 0777) | S_IRUSR | S_IWUSR), status.st_gid};
}

void make_folder(const fs::path& folder, const Access& access) {
  std::error_code absent;
  if (fs::is_directory(folder, absent)) return;
  if (::mkdir(folder.c_str(), static_cast<mode_t>(access.mode) | S_IRWXU) != 0 &&
      !fs::is_directory(folder, absent))
    fail_on_file("create the folder", folder);
  keep_to_group(open_for_reading(folder).get(), access);
}

MappedFile::MappedFile(const fs::path& path) {
  const FileDescriptor file = open_for_reading(path);
  struct stat status {};
  if (::fstat(file.get(), &status) != 0) fail_on_file("read", path);
  if (status.st_size == 0) return;
  void* address = ::mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (address == MAP_FAILED) fail_on_file("read", path);
  advise_whole_reads(address, status.st_size);
  bytes_ = {static_cast<const char*>(address), static_cast<std::size_t>(status.st_size)};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

AtomicFile::AtomicFile(fs::path path, const Access& access) : path_(std::move(path)) {
  struct stat existing {};
  const bool exists = ::stat(path_.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    file_ = FileDescriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_) fail_on_file("write", path_);
    return;
  }
  if (exists && fs::is_symlink(path_)) path_ = fs::canonical(path_);
  const fs::path folder = path_.has_parent_path() ? path_.parent_path() : ".";
  temporary_ = folder / fmt::format(".regard-{:08x}.tmp", std::random_device()());
  const mode_t mode = exists ? 0600 : static_cast<mode_t>(access.mode);
  file_ = open_unnamed_file(folder, mode);
  unnamed_ = static_cast<bool>(file_);
  if (!file_) {
    file_ =
        FileDescriptor(::open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  }
  if (!file_) fail_on_file("write", path_);
  if (!exists) {
    keep_to_group(file_.get(), access);
    return;
  }
  // Only root may give a file away. Others may still keep its group.
  for (const uid_t owner : {existing.st_uid, static_cast<uid_t>(-1)}) {
    if (::fchown(file_.get(), owner, existing.st_gid) == 0) break;
  }
  ::fchmod(file_.get(), existing.st_mode & 0777);
  keep_to_group(file_.get(), {static_cast<fs::perms>(existing.st_mode & 0777), existing.st_gid});
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  // Whole 2 MB blocks let the kernel keep the file in huge pages.
  constexpr std::size_t kBlock = 2 << 20;
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, kBlock - buffer_.size());
    buffer_ += part;
    bytes.remove_prefix(part.size());
    if (buffer_.size() == kBlock) flush();
  }
}

void AtomicFile::flush() {
  write_all(file_.get(), buffer_, path_);
  buffer_.clear();
}

void AtomicFile::commit() {
  flush();
  if (temporary_.empty()) return;
  if (::fsync(file_.get()) != 0) fail_on_file("write", path_);
  if (unnamed_ && !name_file(file_, temporary_)) fail_on_file("write", path_);
  if (::rename(temporary_.c_str(), path_.c_str()) != 0) fail_on_file("write", path_);
  temporary_.clear();
}

void write_file(const fs::path& path, std::string_view bytes, const Access& access) {
  AtomicFile file(path, access);
  file.write(bytes);
  file.commit();
}

void append_to_file(const fs::path& path, std::string_view bytes, const Access& access) {
  std::optional<FileLock> lock(path.parent_path());
  const auto mode = static_cast<mode_t>(access.mode) & 0666;
  const FileDescriptor file(
      ::open(path.c_str(), O_CREAT | O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC, mode));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) fail_on_file("write", path);
  ::fchmod(file.get(), status.st_mode & (mode | 0222));
  keep_to_group(file.get(), access);
  write_all(file.get(), bytes, path);
  lock.reset();
  if (::fsync(file.get()) != 0) fail_on_file("write", path);
}

FileLock::FileLock(const fs::path& path, const std::function<void()>& on_wait) {
  std::error_code absent;
  const bool is_folder = fs::is_directory(path, absent);
  file_ = FileDescriptor(
      ::open(path.c_str(), (is_folder ? O_RDONLY : O_CREAT | O_RDWR) | O_CLOEXEC, 0666));
  if (!file_) fail_on_file("write", path);
  if (on_wait && ::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) on_wait();
  while (::flock(file_.get(), LOCK_EX) != 0) {
    if (errno != EINTR) return;
  }
  held_ = true;
}

}  // namespace regard
