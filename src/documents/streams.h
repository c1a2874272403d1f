// Bytes in and out, whether they belong to a file, a standard stream or text in memory.
#pragma once

#include <chrono>

#include "base/encoding.h"
#include "regard/document.h"

namespace regard {

class ByteReader {
 public:
  explicit ByteReader(const Input& input);

  // Waits for some bytes. Empty at the end. Valid until the next call.
  std::string_view read();
  // Whether read() would return within `patience`.
  bool ready(std::chrono::milliseconds patience) const;

 private:
  std::string name_;
  FileDescriptor file_;  // none for text that was given directly
  std::string buffer_;
  bool text_taken_ = false;
  std::uint64_t size_ = 0;  // of a file, when it was opened
};

void copy_bytes(const fs::path& from, AtomicFile& to);

// Any amount of input as decoded lines, in flat memory.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = 1 << 20;  // bytes

  explicit LineReader(const Input& input, const std::string& encoding = {});

  // Waits for one line, then adds those that have already arrived, up to `most`. They are UTF-8 and
  // keep their ends. Empty at the end. A fault is an Error with the input's name and position,
  // thrown once the lines before it are out.
  std::string read(std::size_t most);
  std::size_t lines_read() const { return lines_; }
  // Whether a whole line has arrived, and has not been read yet.
  bool has_line() const { return text_.find('\n', searched_) != std::string::npos; }
  bool saw_byte_order_mark() const { return decoder_.saw_byte_order_mark(); }

 private:
  void decode_more();

  std::string name_;
  ByteReader bytes_;
  TextDecoder decoder_;
  std::string text_;
  std::size_t taken_ = 0;     // text_ before here has been handed out
  std::size_t searched_ = 0;  // text_ from taken_ to here holds no line feed
  std::size_t lines_ = 0;
  bool ended_ = false;
  std::string fault_;
};

// The reader of standard output has had enough, as `head` does. To a user that is no failure.
class OutputClosed : public FatalError {
 public:
  OutputClosed() : FatalError("cannot write standard output: its reader has closed it") {}
};

// An empty path, "-" and /dev/stdout all mean standard output.
bool is_standard_output(const fs::path& path);
// Refuses an output that is this input, under whatever name. Throws UsageError.
void check_not_overwritten(const Input& input, const fs::path& output);

// Where results go: standard output at once, or a file that appears whole at commit().
class Output {
 public:
  Output(const fs::path& path, Reporter& reporter, const Access& access = {});

  void write(std::string_view bytes);
  void commit();
  bool is_terminal() const;

 private:
  Reporter& reporter_;
  std::optional<AtomicFile> file_;
};

}  // namespace regard
