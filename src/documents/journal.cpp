// A record is three 64-bit numbers (key, size, checksum) and the answer's fields. The key covers
// the program's version, so the layout is free to change.
#include "documents/journal.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

namespace regard {
namespace {

struct RecordHeader {
  std::uint64_t key;
  std::uint64_t size;
  std::uint64_t checksum;
};

std::uint64_t hash_of(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

struct RecordWriter {
  std::string bytes;

  template <class Plain>
  void operator()(const Plain& value) requires std::is_trivially_copyable_v<Plain> {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void operator()(const Warning& warning) { (*this)(warning.kind), (*this)(warning.message); }
  void operator()(const std::ranges::range auto& items) {
    (*this)(items.size());
    for (const auto& item : items) (*this)(item);
  }
};

// Only given bytes whose checksum holds.
struct RecordReader {
  std::string_view bytes;

  template <class Plain>
  void operator()(Plain& value) requires std::is_trivially_copyable_v<Plain> {
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    bytes = bytes.substr(sizeof value);
  }
  void operator()(Warning& warning) { (*this)(warning.kind), (*this)(warning.message); }
  void operator()(std::ranges::range auto& items) {
    std::size_t size = 0;
    (*this)(size);
    items.resize(size);
    for (auto& item : items) (*this)(item);
  }
};

void visit_answer(auto& answer, auto& visit) {
  visit(answer.text);
  visit(answer.spans);
  visit(answer.kept);
  visit(answer.confidence);
  visit(answer.warnings);
  visit(answer.alternatives);
  visit(answer.origin);
}

}  // namespace

Journal::Journal(const fs::path& output, std::string_view fingerprint)
    : output_(output),
      path_(output.parent_path() /
            fmt::format(".regard-{:016x}.resume", hash_of(output.filename().native()))),
      fingerprint_(hash_of(fingerprint)) {}

bool Journal::exists() const {
  // In a shared folder, someone else's file must not put words into our output.
  struct stat status {};
  return ::lstat(path_.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         status.st_uid == ::geteuid();
}

std::uint64_t Journal::key_of(const Source& source) const {
  RecordWriter record;
  record(fingerprint_);
  record(source.text);
  record(source.spans);
  record(source.keep);
  record(source.target.value_or(""));
  return hash_of(record.bytes);
}

std::optional<Translation> Journal::recall(const Source& source) {
  constexpr std::uint64_t kLargestRecord = 1 << 30;
  if (valid_bytes_ == 0 && exists()) earlier_.open(path_, std::ios::binary);
  RecordHeader header{};
  std::string fields;
  if (earlier_.read(reinterpret_cast<char*>(&header), sizeof header) &&
      header.key == key_of(source) && header.size <= kLargestRecord) {
    fields.resize(header.size);
    earlier_.read(fields.data(), std::ssize(fields));
  }
  if (fields.empty() || hash_of(fields) != header.checksum) {
    earlier_.close();
    return std::nullopt;
  }
  valid_bytes_ += sizeof header + fields.size();
  Translation answer;
  RecordReader reader{fields};
  visit_answer(answer, reader);
  return answer;
}

void Journal::add(const Source& source, const Translation& answer) {
  RecordWriter fields;
  visit_answer(answer, fields);
  RecordWriter header;
  header(RecordHeader{key_of(source), fields.bytes.size(), hash_of(fields.bytes)});
  (unsaved_ += header.bytes) += fields.bytes;
}

void Journal::save() {
  if (unsaved_.empty()) return;
  try {
    if (!file_) {
      if (valid_bytes_ == 0) remove();
      const int create = valid_bytes_ == 0 ? O_CREAT | O_EXCL : 0;
      file_ = FileDescriptor(::open(path_.c_str(), create | O_WRONLY | O_APPEND | O_CLOEXEC, 0600));
      if (!file_ || ::ftruncate(file_.get(), valid_bytes_) != 0) fail_on_file("write", output_);
    }
    write_all(file_.get(), unsaved_, output_);
  } catch (const Error&) {
    if (valid_bytes_ == 0) remove();
    throw;
  }
  valid_bytes_ += unsaved_.size();
  unsaved_.clear();
}

void Journal::remove() { ::unlink(path_.c_str()); }

}  // namespace regard
