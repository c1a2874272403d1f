#include "cli/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/environment.h"

namespace regard {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

int terminal_columns(int descriptor) {
  winsize size{};
  return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// Nothing can be done about a standard error that cannot be written.
void write_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

// File names and quoted input reach messages, and must not break the line or steer the terminal.
std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return line;
}

std::string amount(double count, Reporter::Unit unit) {
  if (unit == Reporter::Unit::bytes) return fmt::format("{:.1f} MB", count / 1e6);
  return fmt::format("{:.0f} lines", count);
}

std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

// As in "Translating [=====>    ]  52%  1560 lines, 402 lines/s, 0:04 left".
std::string progress_line(std::string_view task, double done, double total, double rate,
                          Reporter::Unit unit, int columns) {
  std::string figures;
  if (unit != Reporter::Unit::steps) {
    figures = fmt::format("  {}, {}/s", amount(done, unit), amount(rate, unit));
  }
  if (total > 0 && rate > 0) {
    figures +=
        fmt::format("{} {} left", figures.empty() ? " " : ",", clock_time((total - done) / rate));
  }
  std::string line = on_one_line(task);
  if (total > 0) {
    // Room is kept for the longest figures, so that the bar's width holds still.
    constexpr int kFigures = 52;
    const int width = std::clamp(columns - kFigures - static_cast<int>(task.size()), 0, 30);
    const std::string filled(static_cast<int>(width * done / total), '=');
    if (width >= 5) line += fmt::format(" [{:<{}}]", filled + '>', width);
    line += fmt::format(" {:3}%", static_cast<int>(100 * done / total));
  }
  return (line + figures).substr(0, columns - 1);
}

}  // namespace

TerminalStyle output_style(bool is_terminal) {
  if (!is_terminal) return {};
  constexpr int kFewestColumns = 40;
  return {std::max(kFewestColumns, terminal_columns(STDOUT_FILENO)),
          !environment("NO_COLOR") && environment("TERM") != "dumb"};
}

Terminal::Terminal() : can_draw_(::isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb") {}

Terminal::~Terminal() { erase_bar(); }

void Terminal::note(std::string_view line) {
  if (!quiet_) error(line);
}

void Terminal::error(std::string_view line) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  write_to_stderr(fmt::format("regard: {}\n", on_one_line(line)));
}

void Terminal::progress(std::string_view task, std::uint64_t done, std::uint64_t total, Unit unit) {
  if (quiet_ || !can_draw_) return;
  const std::lock_guard lock(mutex_);
  if (total > 0 && done >= total) {
    task_.clear();
    erase_bar();
    return;
  }
  const Clock::time_point now = Clock::now();
  if (task != task_ || done < done_at_start_) {
    task_ = task;
    started_ = drawn_ = now;
    done_at_start_ = done;
  }
  // So a task that ends sooner shows no bar at all.
  if (now - drawn_ < std::chrono::milliseconds(150)) return;
  drawn_ = now;
  const double rate =
      (done - done_at_start_) / std::chrono::duration<double>(now - started_).count();
  write_to_stderr(
      fmt::format("{}{}", kEraseLine,
                  progress_line(task, done, total, rate, unit, terminal_columns(STDERR_FILENO))));
  bar_shown_ = true;
}

void Terminal::hide_progress() {
  const std::lock_guard lock(mutex_);
  erase_bar();
}

void Terminal::erase_bar() {
  if (bar_shown_) write_to_stderr(kEraseLine);
  bar_shown_ = false;
}

}  // namespace regard
