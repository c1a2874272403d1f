// Where text comes from: a file, standard input, or the command line.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "base/files.h"

namespace regard {

struct Input {
  fs::path path{};                    // empty or "-": standard input
  std::optional<std::string> text{};  // given directly, in place of a path

  bool is_standard_input() const { return !text && (path.empty() || path == "-"); }
  std::string name() const;  // for messages
  // In bytes. A pipe or a terminal has none.
  std::optional<std::uint64_t> size() const;
};

// Refuses an output that is this input, under whatever name. Throws UsageError.
void check_not_overwritten(const Input& input, const fs::path& output);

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
};

}  // namespace regard
