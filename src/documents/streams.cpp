#include "documents/streams.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include "formats/format.h"

namespace regard {
namespace {

fs::path file_behind(const Input& input) {
  return input.is_standard_input() ? "/dev/stdin" : input.path;
}

}  // namespace

std::string Input::name() const {
  if (text) return "<text>";
  return is_standard_input() ? "<stdin>" : path.string();
}

std::optional<std::uint64_t> Input::size() const {
  if (text) return text->size();
  std::error_code error;
  const std::uint64_t bytes = fs::file_size(file_behind(*this), error);
  return error ? std::nullopt : std::optional(bytes);
}

void check_not_overwritten(const Input& input, const fs::path& output) {
  std::error_code ignored;
  if (!input.text && input.size() &&
      fs::equivalent(file_behind(input), is_standard_output(output) ? "/dev/stdout" : output,
                     ignored)) {
    fail<UsageError>("the output would overwrite the input {}; write to another place",
                     input.name());
  }
}

ByteReader::ByteReader(const Input& input) : name_(input.name()) {
  if (input.text) {
    buffer_ = *input.text;
    return;
  }
  file_ = input.is_standard_input() ? FileDescriptor(::dup(STDIN_FILENO))
                                    : open_for_reading(input.path);
  if (!file_) fail_on_file("read", name_);
  buffer_.resize(1 << 16);
  size_ = input.size().value_or(0);
  // A larger pipe lets its writer get well ahead while we translate. Files refuse this.
  ::fcntl(file_.get(), F_SETPIPE_SZ, 1 << 20);
}

std::string_view ByteReader::read() {
  if (!file_) return std::exchange(text_taken_, true) ? std::string_view() : buffer_;
  while (true) {
    const ssize_t count = ::read(file_.get(), buffer_.data(), buffer_.size());
    if (count == 0 && std::cmp_less(std::max<off_t>(::lseek(file_.get(), 0, SEEK_CUR), 0), size_)) {
      fail("{} was cut short while it was being read", name_);
    }
    if (count >= 0) return {buffer_.data(), static_cast<std::size_t>(count)};
    if (errno != EINTR && errno != EAGAIN) fail_on_file("read", name_);
    ready(std::chrono::hours(1));  // an editor may hand us a pipe that does not block
  }
}

bool ByteReader::ready(std::chrono::milliseconds patience) const {
  pollfd input{file_.get(), POLLIN, 0};
  return !file_ || ::poll(&input, 1, static_cast<int>(patience.count())) > 0;
}

void copy_bytes(const fs::path& from, AtomicFile& to) {
  ByteReader reader(Input{from});
  for (std::string_view bytes; !(bytes = reader.read()).empty();) to.write(bytes);
}

LineReader::LineReader(const Input& input, const std::string& encoding)
    : name_(input.name()), bytes_(input), decoder_(encoding) {}

std::string LineReader::read(std::size_t most) {
  constexpr std::size_t kMostBytes = 1 << 20;
  // Whoever sent this much is no person, and may only be pausing for us to empty the pipe.
  constexpr std::size_t kBulk = 16 << 10;
  constexpr std::chrono::milliseconds kPause(10);

  std::string lines;
  for (const std::size_t before = lines_; lines_ - before < most && lines.size() < kMostBytes;) {
    const std::size_t feed = text_.find('\n', searched_);
    const bool whole = feed != std::string::npos;
    searched_ = whole ? feed : text_.size();
    const std::string_view text = std::string_view(text_).substr(taken_, searched_ - taken_);
    if (text.size() > kLongestLine) {
      fault_ = fmt::format("line {}: longer than the limit of {} MiB; break it into several lines",
                           lines_ + 1, kLongestLine >> 20);
      break;
    }
    if (lines_ == 0 && (text.starts_with("%PDF-") || text.starts_with("{\\rtf"))) {
      fault_ = why_unread(text.front() == '%' ? "PDF" : "RTF",
                          name_.starts_with('<') ? "FILE.pdf" : name_);
      break;
    }
    if (whole || (ended_ && fault_.empty() && !text.empty())) {
      lines.append(text).append(whole ? "\n" : "");
      taken_ = searched_ += whole ? 1 : 0;
      ++lines_;
      continue;
    }
    const auto patience = lines.size() >= kBulk ? kPause : kPause.zero();
    if (ended_ || (!lines.empty() && !bytes_.ready(patience))) break;
    decode_more();
  }
  if (lines.empty() && !fault_.empty()) fail("{}: {}", name_, fault_);
  return lines;
}

void LineReader::decode_more() {
  text_.erase(0, taken_);
  searched_ -= std::exchange(taken_, 0);
  const std::string_view bytes = bytes_.read();
  ended_ = bytes.empty();
  try {
    decoder_.decode(bytes, ended_, text_);
  } catch (const Error& error) {
    fault_ = error.what();
    ended_ = true;
  }
}

bool is_standard_output(const fs::path& path) {
  return path.empty() || path == "-" || path == "/dev/stdout";
}

Output::Output(const fs::path& path, Reporter& reporter, const Access& access)
    : reporter_(reporter) {
  if (!is_standard_output(path)) file_.emplace(path, access);
}

void Output::write(std::string_view bytes) {
  if (file_) {
    file_->write(bytes);
    return;
  }
  reporter_.hide_progress();
  try {
    write_all(STDOUT_FILENO, bytes, "standard output");
  } catch (const Error&) {
    pollfd output{STDOUT_FILENO, POLLOUT, 0};
    if (::poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP)) != 0)
      throw OutputClosed();
    throw;
  }
}

void Output::commit() {
  if (file_) file_->commit();
}

bool Output::is_terminal() const { return !file_ && ::isatty(STDOUT_FILENO) == 1; }

}  // namespace regard
