// Reading and writing files so that a crash or a full disk never leaves half of one.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace regard {

namespace fs = std::filesystem;

// Unlike other faults of one file, this one, such as a full disk, would meet every file after it.
class FatalError : public Error {
 public:
  using Error::Error;
};

// Throws "cannot ACTION PATH: <errno's text>", with the way out where there is one.
[[noreturn]] void fail_on_file(std::string_view action, const fs::path& path);

class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

FileDescriptor open_for_reading(const fs::path& path);
std::string read_file(const fs::path& path);
// `path` names the file in errors.
void write_all(int descriptor, std::string_view bytes, const fs::path& path);
void make_folders(const fs::path& folder);
// Whether `path` is `folder` or lies under it, going by the names alone.
bool is_inside(const fs::path& path, const fs::path& folder);
// Changes whenever the file does; empty if there is none. The inode tells apart two files that an
// archive gave the same size and time.
std::string stamp_of(const fs::path& path);

// The most that a new file may allow; the umask narrows it further.
struct Access {
  fs::perms mode =
      fs::perms::all & ~(fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec);
  std::optional<unsigned> group{};  // the one that the mode is meant for

  void narrow_to(const Access& other);
};

// For what is made from this file or folder. Its owner can always change it.
Access access_of(const fs::path& path);
// Makes one folder, if it is not there.
void make_folder(const fs::path& folder, const Access& access);

class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

// A file that appears whole at commit(), or not at all. Devices and pipes are written directly.
// One that replaces another gets its mode and, as far as the system allows, its owner and group.
class AtomicFile {
 public:
  explicit AtomicFile(fs::path path, const Access& access = {});
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  void flush();

  fs::path path_;
  fs::path temporary_;  // empty for a device or a pipe
  FileDescriptor file_;
  bool unnamed_ = false;
  std::string buffer_;
};

void write_file(const fs::path& path, std::string_view bytes, const Access& access = {});
// Holds a lock on the file's folder, follows no link, and waits for the disk.
void append_to_file(const fs::path& path, std::string_view bytes, const Access& access);

// An exclusive lock between processes, which the kernel releases when its holder dies.
class FileLock {
 public:
  // `path` is a file, which is created, or a folder. `on_wait` is called if another process holds
  // it.
  explicit FileLock(const fs::path& path, const std::function<void()>& on_wait = {});

  // Some network file systems have no locks, and NFS locks no folder.
  bool held() const { return held_; }

 private:
  FileDescriptor file_;
  bool held_ = false;
};

}  // namespace regard
