// The cues of SubRip and WebVTT files.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "regard/range.h"

namespace regard {

struct Cue {
  double start;  // in seconds
  double end;
  std::vector<Range> lines{};  // of text, none of them blank
};

std::optional<Cue> read_timing(std::string_view line);
std::vector<Cue> find_srt_cues(std::string_view file);
std::vector<Cue> find_vtt_cues(std::string_view file);

}  // namespace regard
