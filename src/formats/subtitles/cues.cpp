#include "formats/subtitles/cues.h"

#include <utility>

#include "base/ascii.h"
#include "base/error.h"
#include "text/patterns.h"

namespace regard {
namespace {

double seconds_of(std::string_view time) {
  double seconds = 0;
  double field = 0;
  double scale = 1;  // of the next digit after the decimal mark; 1 before it
  for (const char c : time) {
    if (c == ':') {
      seconds = 60 * (seconds + std::exchange(field, 0));
    } else if (!is_ascii_digit(c)) {
      scale = 0.1;
    } else if (scale < 1) {
      field += (c - '0') * std::exchange(scale, scale / 10);
    } else {
      field = 10 * field + (c - '0');
    }
  }
  return seconds + field;
}

bool has_arrow(std::string_view line) { return line.find("-->") != kNowhere; }

[[noreturn]] void fail_on_timing(std::size_t line, char decimal_mark) {
  fail("line {}: expected a timing such as 00:00:01{}000 --> 00:00:04{}000", line + 1, decimal_mark,
       decimal_mark);
}

}  // namespace

std::optional<Cue> read_timing(std::string_view line) {
  static const RE2 pattern(
      R"(^\s*((?:\d+:){1,2}\d+(?:[,.:]\d+)?)\s*-->\s*((?:\d+:){1,2}\d+(?:[,.:]\d+)?))");
  std::string start;
  std::string end;
  if (!has_arrow(line) || !has_match(line, pattern, &start, &end)) return std::nullopt;
  return Cue{seconds_of(start), seconds_of(end)};
}

// Players forgive a missing number, and missing or extra blank lines, so we do.
std::vector<Cue> find_srt_cues(std::string_view file) {
  const std::vector<Range> lines = find_lines(file);
  const auto text = [&](std::size_t i) {
    return i < lines.size() ? without_white_edges(file, lines[i]).of(file) : "";
  };
  static const RE2 like_timing(R"(^\d+:\d+:\d+\S*\s*(-+ ?>|–|—|→))");
  std::vector<Cue> cues;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string_view line = text(i);
    if (line.starts_with("\uFEFF")) line.remove_prefix(3);  // where two files were joined
    if (line.empty()) continue;
    const bool is_number = skip_over(line, 0, kDigits) == line.size();
    if (const std::optional<Cue> cue = read_timing(line)) {
      cues.push_back(*cue);
    } else if (is_number && (text(i - 1).empty() || read_timing(text(i + 1)))) {
      continue;
    } else if (cues.empty() || has_match(line, like_timing)) {
      fail_on_timing(i, ',');
    } else {
      cues.back().lines.push_back(lines[i]);
    }
  }
  return cues;
}

// Text follows a timing up to an empty line. All else is a header, a name, a note or a style.
std::vector<Cue> find_vtt_cues(std::string_view file) {
  if (!file.empty() && !file.starts_with("WEBVTT")) {
    fail("line 1: a WebVTT file starts with WEBVTT; for SubRip, use --format srt");
  }
  const std::vector<Range> lines = find_lines(file);
  std::vector<Cue> cues;
  static const RE2 arrow_in_tag("<[^>]*-->");
  bool in_cue = false;
  bool in_note = false;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::string_view line = lines[i].of(file);
    if (line.empty()) {
      in_cue = in_note = false;
    } else if (const std::optional<Cue> cue = read_timing(line)) {
      cues.push_back(*cue);
      in_cue = true;
    } else if (in_note || (!in_cue && line.starts_with("NOTE"))) {
      in_note = true;
    } else if (has_arrow(line) && (!in_cue || is_ascii_digit(line.front()))) {
      fail_on_timing(i, '.');
    } else if (in_cue && has_match(line, arrow_in_tag)) {  // in text, an arrow can be escaped
      fail("line {}: a tag holds -->, which WebVTT allows only in a timing; remove it", i + 1);
    } else if (in_cue && !without_white_edges(file, lines[i]).empty()) {
      cues.back().lines.push_back(lines[i]);
    }
  }
  return cues;
}

}  // namespace regard
