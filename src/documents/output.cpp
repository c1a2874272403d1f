#include "documents/output.h"

#include <poll.h>
#include <unistd.h>

#include "base/error.h"

namespace regard {

bool is_standard_output(const fs::path& path) {
  return path.empty() || path == "-" || path == "/dev/stdout";
}

Output::Output(const fs::path& path, Reporter& reporter) : reporter_(reporter) {
  if (!is_standard_output(path)) file_.emplace(path);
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
